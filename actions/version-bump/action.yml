# Generated from the step declarations by scripts/generate.ts. Do not edit.
name: Slipway version-bump
description: Raise the provider's version in the examples and their lock files, and the image in the manifests.
inputs:
  provider:
    description: The provider's source address, such as `registry.example.com/acme/demo`.
  version:
    description: The provider's version, such as `1.2.3` or `v1.2.3`.
  examples:
    description: "Terraform folders, or globs. A folder without `.tf` files stands for its subfolders. Deeper folders, and fragments for the docs, are only validated. A list. Default: `examples`."
  artifacts:
    description: "The folder of the provider's zips. Steps that read them take several, and look in subfolders. A list. Default: a folder of Slipway's, outside the repository."
  terraform:
    description: "The program to run: `terraform`, `tofu` or a path. Default: `terraform`."
  terraform-env:
    description: Environment for Terraform and its providers, such as an API token. One `KEY=VALUE` on each line. Secret.
  image-ref:
    description: "The image to run, as `image-publish` gives it: `repository:tag@digest`."
  replace-image:
    description: "The repository in the manifests that `image-ref` takes the place of. Default: that of `image-ref`, `image`, and kubebuilder's `controller`."
  image:
    description: The image's repository, such as `harbor.example.com/acme/operator`.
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
  dry-run:
    description: "Check everything and say what would change, but change nothing. Default: `false`."
  working-directory:
    description: "The project's folder, which all relative paths start from. Default: `.`."
  config:
    description: "The settings file. Default: `slipway.ENVIRONMENT.yaml` if it exists, or else `slipway.yaml`."
  environment:
    description: The environment's name, which selects `slipway.ENVIRONMENT.yaml`. In `staging`, a pipeline runs the examples in `test` mode by default.
outputs:
  changed:
    description: Whether any file was changed, or in a dry run would be.
  files:
    description: Those files, from the working directory.
  findings:
    description: "What was left as it is, and why: `rule`, `severity`, `subject`, `path` and `message` of each."
runs:
  using: node24
  main: main.js
