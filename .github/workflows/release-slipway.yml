# Releases Slipway itself. CONTRIBUTING.md has the steps.
name: Release Slipway

on: workflow_dispatch

permissions: {}

concurrency: release-slipway

jobs:
  # Finds a wrong branch or version before the tests, which take long.
  check:
    # A mirror on another forge gets its tags from here.
    if: github.server_url == 'https://github.com'
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: true
      - run: scripts/release --check

  test:
    needs: check
    uses: ./.github/workflows/ci.yml
    permissions:
      contents: read

  tag:
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: true
      - run: scripts/release
