name: Set up
description: Installs all that the tests and the plans need, third-party programs included.
runs:
  using: composite
  steps:
    - shell: bash
      run: scripts/setup --dev
