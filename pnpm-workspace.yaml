packages:
  - packages/*
patchedDependencies:
  # Its config module imports all generated clients, 19 MB, for two small helpers.
  "@kubernetes/client-node": patches/@kubernetes__client-node.patch
  # kubectl reads brackets and quotes whose later lines are not indented, and real manifests have them.
  js-yaml@5.6.1: patches/js-yaml@5.6.1.patch
updateNotifier: false
allowBuilds:
  # Only its WebAssembly build is used.
  "@tree-sitter-grammars/tree-sitter-hcl": false
