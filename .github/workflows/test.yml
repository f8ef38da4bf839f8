name: test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  mock:
    name: ${{ matrix.command }}
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        command: [test, test --containers]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/cache@v4
        with:
          path: |
            .toolchain
            ~/.m2/repository
          key: build-${{ hashFiles('tools/scripts/toolchain.sh', '**/pom.xml') }}
      - run: ./dev ${{ matrix.command }}

  rocm:
    name: test --containers, on an AMD GPU
    # Pull requests never run here: the runner is somebody's own machine.
    if: vars.ROCM_RUNNER == 'true' && github.event_name != 'pull_request'
    runs-on: [self-hosted, linux, rocm]
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - name: Refuse to fall back to the mock
        run: test -e /dev/kfd
      - run: ./dev test --containers
