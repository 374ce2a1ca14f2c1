# This workflow has been checked with actionlint, but has not yet run.
# The end-to-end tests, which drive the real harnesses, are run by .ci/run and not here.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  check:
    name: ${{ matrix.os }}, Node ${{ matrix.node }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [20, 24]
    steps:
      - uses: actions/checkout@v6
        with:
          # The upgrade test builds an earlier release from history.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - run: npm ci --ignore-scripts --no-audit --no-fund
      - run: npm run build
      - run: npm run lint
      - run: npm run typecheck

      - name: Unit tests
        if: runner.os != 'Windows'
        run: npm test

      # Most unit tests assume a POSIX shell, paths and file modes.
      - name: Platform-free tests, and a smoke run of the built CLI
        if: runner.os == 'Windows'
        run: npm run test:portable

      - name: Limits of size, memory and time
        if: runner.os == 'Linux'
        run: npm run test:limits

      - name: Installs from a tarball and from git, and an upgrade
        if: runner.os == 'Linux'
        run: npm run test:package
