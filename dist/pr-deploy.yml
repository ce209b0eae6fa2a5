# An example, which does nothing in Slipway's repository or a mirror of it.
# slipway init copies it, replaces $/ and $default-branch, and removes `if: false`.
name: Pull request

on:
  pull_request:
    branches: [$default-branch]
    types: [opened, reopened, synchronize, labeled]

permissions: {}

env:
  SLIPWAY_WORKING_DIRECTORY: .

jobs:
  changes:
    if: false
    runs-on: ubuntu-latest
    permissions:
      contents: read
    outputs:
      changed: ${{ steps.changes.outputs.changed }}
      base: ${{ steps.changes.outputs.base || github.event.pull_request.base.sha }}
      allow: ${{ contains(github.event.pull_request.labels.*.name, 'breaking-change') && 'all' || '' }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - id: changes
        uses: $/actions/changes
        with:
          head: HEAD

  # Every part is deployed, even one that did not change, because another pull request may have used the cluster last.
  deploy:
    needs: changes
    if: needs.changes.outputs.changed == 'true' && github.event.pull_request.head.repo.full_name == github.event.pull_request.base.repo.full_name
    uses: $/.github/workflows/pipeline.yml
    permissions:
      contents: read
      pull-requests: write
    with:
      environment: staging
      runs-on: ubuntu-latest
      check-targets: true
      base: ${{ needs.changes.outputs.base }}
      allow-crd: ${{ needs.changes.outputs.allow }}
      allow-provider: ${{ needs.changes.outputs.allow }}
    secrets:
      KUBECONFIG: ${{ secrets.STAGING_KUBECONFIG }}
      TERRAFORM_ENV: ${{ secrets.STAGING_TERRAFORM_ENV }}
      REGISTRY_PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
      PULL_PASSWORD: ${{ secrets.PULL_PASSWORD }}

  # Code from a fork gets no secrets, and does not run on the runners in your network.
  fork:
    needs: changes
    if: needs.changes.outputs.changed == 'true' && github.event.pull_request.head.repo.full_name != github.event.pull_request.base.repo.full_name
    uses: $/.github/workflows/pipeline.yml
    permissions:
      contents: read
      pull-requests: write
    with:
      base: ${{ needs.changes.outputs.base }}
      allow-crd: ${{ needs.changes.outputs.allow }}
      allow-provider: ${{ needs.changes.outputs.allow }}
      note: This pull request is from a fork, so it got the checks that need no secrets, and was not deployed.
