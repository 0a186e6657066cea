# Finds out early when a new Electron or Playwright breaks the runner. Nothing here is pinned, on purpose.
name: Newest Electron and Playwright

on:
  schedule:
    - cron: "17 4 * * 1,4"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  desktop:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, macos-15, windows-2025]
        electron: [latest, beta]
        playwright: [supported, newest]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y --no-install-recommends xvfb openbox fonts-noto-cjk
      - run: pip install . pytest hypothesis
      - if: matrix.playwright == 'newest'
        run: pip install --upgrade playwright
      - name: Install Electron
        working-directory: fixtures/workbench
        run: |
          npm ci
          npm install --no-save electron@${{ matrix.electron }}
          echo "E2E_ELECTRON=$(node -p 'require("electron")' | tail -n 1)" >> "$GITHUB_ENV"
      - name: Run the plans of the reference app
        run: e2e run plans/*.yaml --evidence newest
      - name: Run the plans that test each hook
        if: ${{ !cancelled() }}
        run: >-
          pytest tests/test_plans.py tests/apps/electron/test_hooks.py
          -k "desktop/ or system/ or ipc/ or /electron or test_on_this_electron"
      - name: Check the hooks against this Electron's declarations
        if: ${{ !cancelled() && runner.os == 'Linux' }}
        working-directory: scripts/javascript
        run: |
          npm install --no-save --ignore-scripts electron-newest@npm:electron@${{ matrix.electron }}
          npx tsc --project tsconfig.newest.json
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: evidence-${{ matrix.system }}-${{ matrix.electron }}-${{ matrix.playwright }}
          path: newest
          overwrite: true
