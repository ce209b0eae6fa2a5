packages:
  - packages/*
patchedDependencies:
  # kubectl reads brackets and quotes whose later lines are not indented, and real manifests have them.
  # The patch also adds the option `maxEvents`: without a limit, a 32 MiB file can fill the heap while it is parsed.
  js-yaml@5.6.1: patches/js-yaml@5.6.1.patch
updateNotifier: false
allowBuilds:
  # Only its WebAssembly build is used.
  "@tree-sitter-grammars/tree-sitter-hcl": false
  # Its binary comes in a package of its own, so the script has nothing to do.
  esbuild: false
