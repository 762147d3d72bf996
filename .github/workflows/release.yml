# Tests and builds crosscheck for every system, and keeps the files with the run. It publishes nothing.
# This workflow has been linted, but has never run.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          # Without `CI`, a test whose toolchain the runner lacks says so and skips.
          - { os: ubuntu-24.04, test: env -u CI cargo test --locked }
          - os: windows-2025
            test: rustup target add x86_64-pc-windows-gnu && cargo test --locked --target x86_64-pc-windows-gnu
          - os: macos-15
            # Many of the other tests need the sandbox of Linux.
            test: >-
              env -u CI cargo test --locked --
              sys:: spec:: verdicts:: comparers:: stress:: interactive:: limits:: reuse::
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: ${{ matrix.test }}

  build:
    needs: test
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu, editor: linux-x64 }
          - { os: ubuntu-24.04, target: aarch64-unknown-linux-gnu, editor: linux-arm64 }
          - { os: ubuntu-24.04, target: x86_64-pc-windows-gnu, editor: win32-x64 }
          - { os: macos-15, target: aarch64-apple-darwin, editor: darwin-arm64 }
          - { os: macos-15, target: x86_64-apple-darwin, editor: darwin-x64 }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      EDITOR_TARGET: ${{ matrix.editor }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - if: contains(matrix.target, 'windows')
        run: sudo apt-get update && sudo apt-get install -y gcc-mingw-w64-x86-64
      - run: rustup target add "$TARGET" && packaging/build "$TARGET"
      - working-directory: editors/vscode
        run: |
          dist=../../dist/$TARGET
          binary=$(find "$dist" -name crosscheck -o -name crosscheck.exe)
          npm ci
          npm run package -- --binary "$binary" --target "$EDITOR_TARGET" --out "$dist/crosscheck-$EDITOR_TARGET.vsix"
      - uses: actions/upload-artifact@v4
        with:
          name: crosscheck-${{ matrix.target }}
          path: dist/${{ matrix.target }}
