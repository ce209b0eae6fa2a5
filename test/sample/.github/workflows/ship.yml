name: Ship

on:
  workflow_dispatch:
    inputs:
      version:
        description: The provider's version, and the image's tag
        required: true

permissions:
  contents: read

jobs:
  ship:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false

      - name: crd-generate
        uses: OWNER/slipway/actions/crd-generate@main

      - name: crd-apply
        uses: OWNER/slipway/actions/crd-apply@main
        with:
          kubeconfig: ${{ secrets.KUBECONFIG }}

      - name: image-publish
        id: image
        uses: OWNER/slipway/actions/image-publish@main
        with:
          tag: ${{ inputs.version }}
          registry-username: ${{ vars.REGISTRY_USERNAME }}
          registry-password: ${{ secrets.REGISTRY_PASSWORD }}

      - name: operator-deploy
        uses: OWNER/slipway/actions/operator-deploy@main
        with:
          image-ref: ${{ steps.image.outputs.image-ref }}
          kubeconfig: ${{ secrets.KUBECONFIG }}
          pull-username: ${{ vars.REGISTRY_USERNAME }}
          pull-password: ${{ secrets.REGISTRY_PASSWORD }}

      - name: provider-build
        uses: OWNER/slipway/actions/provider-build@main
        with:
          version: ${{ inputs.version }}
          platforms: linux/amd64, darwin/arm64

      - name: provider-publish
        uses: OWNER/slipway/actions/provider-publish@main
        with:
          gpg-private-key: ${{ secrets.GPG_PRIVATE_KEY }}
          gpg-passphrase: ${{ secrets.GPG_PASSPHRASE }}
          s3cfg: ${{ secrets.S3CFG }}

      - name: terraform-apply
        uses: OWNER/slipway/actions/terraform-apply@main
        with:
          # The sample has no backend. Real state needs one.
          allow-local-state: true
          kubeconfig: ${{ secrets.KUBECONFIG }}
          port-forward: SAMPLE_ENDPOINT=http://operator:8080
          terraform-env: SAMPLE_TOKEN=${{ secrets.SAMPLE_TOKEN }}
