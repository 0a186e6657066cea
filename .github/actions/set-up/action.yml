name: Set up
description: Installs all that the tests and the plans need, third-party programs included.
runs:
  using: composite
  steps:
    - name: Install actionlint
      shell: bash
      run: |
        go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
        echo "$(go env GOPATH)/bin" >> "$GITHUB_PATH"
    - shell: bash
      run: scripts/setup --dev
