name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  lint:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - run: scripts/e2e lint

  tests:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/set-up
      - run: scripts/test
      - run: .venv/bin/ruff check && .venv/bin/ruff format --check && scripts/check-types && scripts/lint-js

  shards:
    needs: lint
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/set-up
      - run: scripts/e2e run --shard ${{ matrix.shard }}/${{ strategy.job-total }} --evidence shard
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shard
          overwrite: true
          retention-days: 3

  # The job to require: it fails if a case failed, if a shard or a case is missing, or if coverage fell.
  merge:
    needs: shards
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: shards
      - run: scripts/e2e merge shards/* --out merged
      - name: Gate on requirement coverage
        if: ${{ !cancelled() }}
        run: scripts/e2e coverage --evidence merged --markdown --fail-under 100 >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: evidence
          path: merged
          overwrite: true

  # Installs the package as its users do. The scripts in scripts/ are for Linux.
  systems:
    needs: lint
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, macos-15, windows-2025]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y --no-install-recommends xvfb openbox fonts-noto-cjk
      - run: pip install .
      - run: npm ci
        working-directory: fixtures/workbench
      - name: Run the plans of the reference app
        run: e2e run plans/*.yaml --evidence system
        shell: bash
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: evidence-${{ matrix.system }}
          path: system
          overwrite: true
