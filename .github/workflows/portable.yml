# The tests that need no sandbox, server or agent. `.ci/run` runs everything, on Debian.
name: Portable tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
        node: ["20.19", "24"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - if: runner.os == 'Linux'
        run: sudo apt-get update -qq && sudo apt-get install -y -qq git-lfs zsh
      # The system's Bash 3.2 runs the hook. A newer one is what the tests compare expansions with.
      - if: runner.os == 'macOS'
        run: |
          brew install bash git-lfs
          ln -sf "$(brew --prefix)/bin/bash" "$(dirname "$(command -v node)")/bash"
      - run: npm ci
      - run: CURFEW_TEST_GIT_FOLDER="$(dirname "$(command -v git)")" npm run test:portable
