# An example, which does nothing in Slipway's repository or a mirror of it.
# slipway init copies it, replaces $/ and $default-branch, and removes `if: false`.
name: Release

on:
  workflow_dispatch:
    inputs:
      version:
        description: "The provider's version: patch, minor, major, or one such as 1.2.3"
        required: true
        default: patch
      tag:
        description: The image's tag. The default is the commit
      environment:
        description: Where to deploy
        type: choice
        options: [production, staging]
        default: production
      crds:
        description: Ship the CRDs
        type: boolean
        default: true
      operator:
        description: Ship the operator
        type: boolean
        default: true
      provider:
        description: Publish the provider
        type: boolean
        default: true
      examples:
        description: Apply the examples
        type: boolean
        default: true
      allow-crd:
        description: Breaking CRD changes to accept, such as field-removed:.spec.size
      allow-provider:
        description: Breaking provider changes to accept, or all
      dry-run:
        description: Only say what would happen
        type: boolean
        default: false

permissions: {}

env:
  DEFAULT_BRANCH: $default-branch
  SLIPWAY_WORKING_DIRECTORY: .

jobs:
  branch:
    if: false
    runs-on: ubuntu-latest
    steps:
      - name: Refuse any branch but the default one
        run: |
          if [ "$GITHUB_REF" != "refs/heads/$DEFAULT_BRANCH" ]; then
            echo "::error::A release is made from $DEFAULT_BRANCH."
            exit 1
          fi

  release:
    needs: branch
    uses: $/.github/workflows/pipeline.yml
    permissions:
      contents: read
    with:
      environment: ${{ inputs.environment }}
      runs-on: ubuntu-latest
      check-targets: true
      version: ${{ inputs.version }}
      tag: ${{ inputs.tag }}
      crds: ${{ inputs.crds }}
      operator: ${{ inputs.operator }}
      provider: ${{ inputs.provider }}
      examples: ${{ inputs.examples }}
      allow-crd: ${{ inputs.allow-crd }}
      allow-provider: ${{ inputs.allow-provider }}
      # Examples with no backend lose their state with the runner. Set this to true to apply them anyway.
      allow-local-state: false
      dry-run: ${{ inputs.dry-run }}
    # Each environment is named, so that a secret that is missing for one never falls back to the other environment's secret.
    secrets:
      KUBECONFIG: ${{ inputs.environment == 'staging' && secrets.STAGING_KUBECONFIG || inputs.environment == 'production' && secrets.PRODUCTION_KUBECONFIG || '' }}
      TERRAFORM_ENV: ${{ inputs.environment == 'staging' && secrets.STAGING_TERRAFORM_ENV || inputs.environment == 'production' && secrets.PRODUCTION_TERRAFORM_ENV || '' }}
      REGISTRY_PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
      PULL_PASSWORD: ${{ secrets.PULL_PASSWORD }}
      GPG_PRIVATE_KEY: ${{ secrets.GPG_PRIVATE_KEY }}
      GPG_PASSPHRASE: ${{ secrets.GPG_PASSPHRASE }}
      S3CFG: ${{ secrets.S3CFG }}

  bump:
    needs: release
    if: ${{ !inputs.dry-run && (inputs.operator || inputs.provider && inputs.examples) }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pull-requests: write
    env:
      SLIPWAY_ENVIRONMENT: ${{ inputs.environment }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: $/actions/version-bump
        with:
          version: ${{ inputs.examples && needs.release.outputs.version || '' }}
          image-ref: ${{ needs.release.outputs.image-ref }}
      - uses: $/actions/pull-request
        with:
          github-token: ${{ github.token }}
          title: Use release ${{ needs.release.outputs.version || inputs.tag || github.sha }}
