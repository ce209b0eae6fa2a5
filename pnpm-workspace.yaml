packages:
  - packages/*
patchedDependencies:
  "@kubernetes/client-node": patches/@kubernetes__client-node.patch
updateNotifier: false
