# Generated from the step declarations by scripts/generate.ts. Do not edit.
name: Slipway image-publish
description: Build the operator's image and push it.
inputs:
  image:
    description: The image's repository, such as `harbor.example.com/acme/operator`. Required.
  tag:
    description: "The image's tags. The first is the one in `image-ref`. A list. Default: the commit's first 12 digits."
  context:
    description: "The build context. Default: `.`."
  dockerfile:
    description: "The Dockerfile. Default: `Dockerfile` in the context."
  image-platforms:
    description: "The image's platforms, such as `linux/arm64`. A list. Default: the builder's own."
  build-args:
    description: Values for the Dockerfile's `ARG`s. They can be read from the image, so they are not for secrets. One `KEY=VALUE` a line.
  registry-username:
    description: The user to push as. Without one, an earlier `docker login` is used.
  registry-password:
    description: The password or token of `registry-username`. Secret.
  dry-run:
    description: "Check everything and say what would change, but change nothing. Default: `false`."
  working-directory:
    description: "The project's folder, which all relative paths start from. Default: `.`."
  config:
    description: "The settings file. Each environment has its own. Default: `slipway.yaml` or `slipway.yml`."
outputs:
  image-ref:
    description: The image as `repository:tag@digest`.
  digest:
    description: The image's digest.
runs:
  using: node24
  main: main.js
