packages:
  - packages/*
patchedDependencies:
  # At every start it loads undici for OIDC tokens, and @actions/exec for `platform`. Slipway uses neither.
  "@actions/core": patches/@actions__core.patch
  # Its config module imports all generated clients and undici, 20 MB, for makeApiClient, which Slipway never calls.
  "@kubernetes/client-node": patches/@kubernetes__client-node.patch
  # kubectl reads brackets and quotes whose later lines are not indented, and real manifests have them.
  js-yaml@5.6.1: patches/js-yaml@5.6.1.patch
  # Its CRC is JavaScript and its chunks are small, which adds a quarter to the time of zipping. The bytes stay the same.
  yazl: patches/yazl.patch
updateNotifier: false
allowBuilds:
  # Only its WebAssembly build is used.
  "@tree-sitter-grammars/tree-sitter-hcl": false
  # Its binary comes in a package of its own, so the script has nothing to do.
  esbuild: false
