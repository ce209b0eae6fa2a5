# Generated from the step declarations by scripts/generate.ts. Do not edit.
name: Slipway crd-migrate
description: Rewrite the stored objects of the CRDs in their storage version, so that older versions can be dropped.
inputs:
  crds:
    description: "The CRDs: files, folders, globs or kustomize folders. A list. Default: `config/crd/bases`."
  manifests:
    description: "The operator's manifests: files, folders, globs, kustomize folders or a Helm chart. A list. Default: `deployments/k8s` or `config/default`."
  namespace:
    description: The namespace of objects that name none, if not the context's. An object that names another is refused, unless it is a chart's.
  helm-values:
    description: Files of values for the Helm chart. A later one wins. A list.
  helm-set:
    description: Values for the Helm chart, as helm's `--set` takes them, such as `replicas=2`. They win over `helm-values`. One `KEY=VALUE` on each line.
  helm-release:
    description: "The release name that the Helm chart is rendered with. Default: the chart's name."
  kubeconfig:
    description: "The kubeconfig: its path, its content, or its content in base64. The content is a secret; a path is not. Default: `KUBECONFIG`, or `~/.kube/config`."
  kube-context:
    description: The kubeconfig's context to use, if not its current one.
  dry-run:
    description: "Check everything and say what would change, but change nothing. Default: `false`."
  working-directory:
    description: "The project's folder, which all relative paths start from. Default: `.`."
  config:
    description: "The settings file. Default: `slipway.ENVIRONMENT.yaml` if it exists, or else `slipway.yaml`."
  environment:
    description: The environment's name, which selects `slipway.ENVIRONMENT.yaml`. In `staging`, a pipeline runs the examples in `test` mode by default.
outputs:
  objects:
    description: For each CRD, how many objects were rewritten, or in a dry run would be sent.
runs:
  using: node24
  main: main.js
