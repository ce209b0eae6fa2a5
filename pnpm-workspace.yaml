packages:
  - packages/*
patchedDependencies:
  # Two of its files import all generated API clients, which are 3 MB of the bundle. Slipway uses none of those.
  "@kubernetes/client-node": patches/@kubernetes__client-node.patch
  # kubectl reads brackets and quotes whose later lines are not indented, and real manifests have them.
  # The patch also adds the option `maxEvents`: without a limit, a 32 MiB file can fill the heap while it is parsed.
  js-yaml@5.6.1: patches/js-yaml@5.6.1.patch
overrides:
  # They ask for undici 6, but Slipway sends no request through their copy. This keeps a second undici out of the bundle.
  "@actions/github>undici": ^8.14.1
  "@actions/http-client>undici": ^8.14.1
updateNotifier: false
allowBuilds:
  # Only its WebAssembly build is used.
  "@tree-sitter-grammars/tree-sitter-hcl": false
  # Its binary comes in a package of its own, so the script has nothing to do.
  esbuild: false
