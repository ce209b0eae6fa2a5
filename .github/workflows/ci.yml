name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    # A mirror on another forge must not start a privileged container on that forge's runners.
    if: github.server_url == 'https://github.com'
    runs-on: ubuntu-latest
    timeout-minutes: 90
    container:
      # Debian 12 with micromamba. The sandbox makes namespaces and cgroups, which takes a privileged root.
      image: mambaorg/micromamba:2-debian12-slim
      # With cgroup v2, a container's own cgroup has processes in it, so it cannot give controllers to a nested node.
      options: --privileged --user root --cgroupns=host
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends git iproute2 make gcc libc6-dev
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          # The compatibility tests take the first release from git.
          fetch-depth: 0
          persist-credentials: false
      # The runner's user owns the checkout, and git refuses a repository of another user.
      - run: chown --recursive root:root "$GITHUB_WORKSPACE"
      - run: .ci/run --all
