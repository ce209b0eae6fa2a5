packages:
  - packages/*
patchedDependencies:
  "@kubernetes/client-node": patches/@kubernetes__client-node.patch
updateNotifier: false
allowBuilds:
  # Only its WebAssembly build is used.
  "@tree-sitter-grammars/tree-sitter-hcl": false
