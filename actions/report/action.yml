# Generated from the step declarations by scripts/generate.ts. Do not edit.
name: Slipway report
description: Write the job's results to its summary, and keep one pull request comment up to date.
inputs:
  github-token:
    description: A token for the repository, such as `github.token`. Secret.
  steps:
    description: "`toJSON(steps)`, so that the report also shows skipped steps, and failed steps of other actions."
  environment:
    description: The environment's name, which selects `slipway.ENVIRONMENT.yaml`. In `staging`, a pipeline runs the examples in `test` mode by default.
  note:
    description: A sentence for the top of the report.
  dry-run:
    description: "Check everything and say what would change, but change nothing. Default: `false`."
  working-directory:
    description: "The project's folder, which all relative paths start from. Default: `.`."
  config:
    description: "The settings file. Default: `slipway.ENVIRONMENT.yaml` if it exists, or else `slipway.yaml`."
outputs:
  comment-url:
    description: The comment's URL. It is empty if there is no comment.
runs:
  using: node24
  main: main.js
