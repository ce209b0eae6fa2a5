# Generated from the step declarations by scripts/generate.ts. Do not edit.
name: Slipway terraform-apply
description: Plan, apply or destroy the Terraform examples.
inputs:
  examples:
    description: "Terraform folders, or globs. A folder without `.tf` files stands for its subfolders. A list. Default: `examples`."
  mode:
    description: "`plan`, `apply` or `destroy`. Default: `apply`."
  terraform:
    description: "The program to run: `terraform`, `tofu` or a path. Default: `terraform`."
  terraform-env:
    description: Environment for Terraform and its providers, such as an API token. One `KEY=VALUE` a line. Secret.
  var-files:
    description: Files of variables, for every example. A list.
  dry-run:
    description: "Check everything and say what would change, but change nothing. Default: `false`."
  working-directory:
    description: "The project's folder, which all relative paths start from. Default: `.`."
  config:
    description: "The settings file. Each environment has its own. Default: `slipway.yaml` or `slipway.yml`."
outputs:
  results:
    description: Each example's `example`, `status`, `add`, `change` and `remove`.
  outputs:
    description: Each example's outputs that are not sensitive, by its folder.
runs:
  using: node24
  main: main.js
