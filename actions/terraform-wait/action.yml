# Generated from the step declarations by scripts/generate.ts. Do not edit.
name: Slipway terraform-wait
description: "After a cancel, wait until each Terraform of this job has saved its state. Use it with `if: always()`, after the steps that run Terraform."
inputs:
  wait-timeout:
    description: "How long to wait for Terraform. GitHub ends a cancelled job after 5 minutes. Default: `270s`."
  working-directory:
    description: "The project's folder, which all relative paths start from. Default: `.`."
  config:
    description: "The settings file. Default: `slipway.ENVIRONMENT.yaml` if it exists, or else `slipway.yaml`."
  environment:
    description: The environment's name, which selects `slipway.ENVIRONMENT.yaml`. In `staging`, a pipeline runs the examples on the fresh build in `test` mode by default.
outputs:
  waited:
    description: Whether a Terraform was still running.
runs:
  using: node24
  main: main.js
