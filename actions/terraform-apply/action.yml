# Generated from the step declarations by scripts/generate.ts. Do not edit.
name: Slipway terraform-apply
description: Plan, apply, test or destroy the Terraform examples, with the published provider or the fresh build.
inputs:
  examples:
    description: "Terraform folders, or globs. A folder without `.tf` files stands for its subfolders. Deeper folders, and fragments for the docs, are only validated. A list. Default: `examples`."
  mode:
    description: "`plan`, `apply`, `destroy`, or `test`, which applies on throwaway state, requires an empty second plan, and destroys. Default: `apply`."
  provider:
    description: The provider's source address, such as `registry.example.com/acme/demo`.
  install-from:
    description: "Where the provider comes from: `registry`, or `artifacts` for the fresh build. Default: `registry`."
  version:
    description: The provider's version, such as `1.2.3` or `v1.2.3`.
  artifacts:
    description: "The folder of the provider's zips. Steps that read them take several, and look in subfolders. A list. Default: a folder of Slipway's, outside the repository."
  zip-hashes:
    description: The SHA-256 of each zip, as `provider-build` gives them. Other zips are refused. Without it, the zips must be those that this job has built and checked. A list.
  terraform:
    description: "The program to run: `terraform`, `tofu` or a path. Default: `terraform`."
  terraform-env:
    description: Environment for Terraform and its providers, such as an API token. One `KEY=VALUE` on each line. Secret.
  variables:
    description: Values of variables, for each example that declares them. Give secret ones as `TF_VAR_name` in `terraform-env`. One `KEY=VALUE` on each line.
  var-files:
    description: Files of variables, for every example. A list.
  backend-config:
    description: "Settings for the examples' backends: a `KEY=VALUE` or a file on each line. `{example}` stands for the example's folder."
  workspace:
    description: "The Terraform workspace. `apply` creates it if it is missing. Default: `TF_WORKSPACE`, or the one that is selected in the folder."
  allow-local-state:
    description: "On a CI runner, apply examples that have no backend, although their state is lost with the runner. Default: `false`."
  examples-at-once:
    description: "How many examples run side by side. Default: `4`."
  dry-run:
    description: "Check everything and say what would change, but change nothing. Default: `false`."
  working-directory:
    description: "The project's folder, which all relative paths start from. Default: `.`."
  config:
    description: "The settings file. Default: `slipway.ENVIRONMENT.yaml` if it exists, or else `slipway.yaml`."
  environment:
    description: The environment's name, which selects `slipway.ENVIRONMENT.yaml`. In `staging`, a pipeline runs the examples in `test` mode by default.
outputs:
  results:
    description: Each example's `example` and `status`, its plan's `add`, `change`, `remove` and any `import`, the provider's `version`, and the path of any local `state`.
  outputs:
    description: Each example's outputs that are not sensitive, by its folder.
  not-run:
    description: "The folders of `.tf` files that were not run: each one's `folder`, `reason` and `validation` (`passed`, `partial`, `failed` or `none`)."
runs:
  using: node24
  main: main.js
