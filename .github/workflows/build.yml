name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

env:
  CARGO_INCREMENTAL: "0"

jobs:
  test:
    name: Test on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: rustup update stable --no-self-update && rustup default stable
      - name: Lint, and run every suite
        if: runner.os == 'Linux'
        run: |
          # Ubuntu keeps user namespaces, which bubblewrap needs, from programs that have no AppArmor profile.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          .ci/run
      - name: Run the core's and the UI's tests
        if: runner.os != 'Linux'
        run: |
          npm ci --include=dev --no-audit --no-fund
          cargo test --locked --workspace --no-fail-fast
          npm run test:ui
      - uses: actions/upload-artifact@v4
        if: failure() && runner.os == 'Linux'
        with:
          name: screenshots
          path: tests/artifacts
          if-no-files-found: ignore

  bundle:
    name: Bundle on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        # The packages need a glibc as new as their builder's, so that is the oldest Ubuntu with WebKitGTK 4.1.
        os: [ubuntu-22.04, macos-15, windows-2025]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: rustup update stable --no-self-update && rustup default stable
      - if: runner.os == 'Linux'
        run: sh tests/setup build
      - run: npm ci --include=dev --no-audit --no-fund
      - run: cargo build --locked --workspace --release
      - run: sh src-tauri/package/bundle target/release
      - uses: actions/upload-artifact@v4
        with:
          name: patchbay-${{ runner.os }}
          path: |
            target/packages/*.deb
            target/packages/*.rpm
            target/packages/*.dmg
            target/packages/*.exe
          if-no-files-found: error
