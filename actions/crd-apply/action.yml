# Generated from the step declarations by scripts/generate.ts. Do not edit.
name: Slipway crd-apply
description: Apply the CRDs, and wait until the cluster serves them.
inputs:
  crds:
    description: "The CRDs: files, folders, globs or kustomize folders. A list. Default: `config/crd/bases`."
  kubeconfig:
    description: "The kubeconfig: its path, its content, or its content in base64. The content is a secret; a path is not. Default: `KUBECONFIG`, or `~/.kube/config`."
  kube-context:
    description: The kubeconfig's context to use, if not its current one.
  dry-run:
    description: "Check everything and say what would change, but change nothing. Default: `false`."
  working-directory:
    description: "The project's folder, which all relative paths start from. Default: `.`."
  config:
    description: "The settings file. Each environment has its own. Default: `slipway.yaml` or `slipway.yml`."
outputs:
  objects:
    description: "Each object's `kind`, `name`, `namespace` and `action`: `created`, `configured` or `unchanged`."
runs:
  using: node24
  main: main.js
