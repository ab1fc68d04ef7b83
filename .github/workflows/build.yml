# Tests every change on the three systems. A tag such as v0.2.0 also builds the installers and
# attaches them to a release; a run by hand builds them and releases nothing.
# docs/developing/releasing.md explains each step.
name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  PYTHON_VERSION: "3.11"

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ env.PYTHON_VERSION }}
      - name: Tests, lint, types and layers
        if: runner.os == 'Linux'
        run: .ci/run
      - name: Tests
        if: runner.os != 'Linux'
        run: python packaging/launch.py --test -q -n auto --dist worksteal

  wheels:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ env.PYTHON_VERSION }}
      - run: pip install uv==0.14.0
      - run: python packaging/check_wheels.py

  # Qt's wheels come without the text of their licence, and only Linux has a copy.
  licence-texts:
    if: github.ref_type == 'tag' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    steps:
      - uses: actions/upload-artifact@v7
        with:
          name: licence-texts
          path: /usr/share/common-licenses
          if-no-files-found: error

  installers:
    needs: licence-texts
    strategy:
      fail-fast: false
      matrix:
        include:
          - runner: windows-2025
          - runner: macos-15
          - runner: macos-15-intel
          # An AppImage needs the glibc that it was built with, so it is built on Debian 12.
          - runner: ubuntu-24.04
            container: python:3.11-bookworm
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 45
    env:
      LICENCE_TEXTS: build/licence-texts
      APPIMAGE_EXTRACT_AND_RUN: "1" # a container cannot mount it
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          name: licence-texts
          path: ${{ env.LICENCE_TEXTS }}
      - uses: actions/setup-python@v6
        if: runner.os != 'Linux'
        with:
          python-version: ${{ env.PYTHON_VERSION }}
      - name: Install Linux's packages
        if: runner.os == 'Linux'
        run: packaging/linux-packages.sh
      - name: Install NSIS
        if: runner.os == 'Windows'
        run: |
          choco install nsis --yes --no-progress
          printf '%s\n' 'C:\Program Files (x86)\NSIS' >> "$GITHUB_PATH"
      - name: Build
        run: python packaging/launch.py --installer
      - name: Smoke test
        env:
          WITH_DISPLAY: ${{ runner.os == 'Linux' && 'xvfb-run' || 'env' }}
        run: '"$WITH_DISPLAY" python packaging/installer/smoke_test.py dist/Lantern-Table-*'
      - uses: actions/upload-artifact@v7
        with:
          name: installer-${{ matrix.runner }}
          path: dist/Lantern-Table-*
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag' && github.event_name == 'push' # a run by hand can be on a tag too
    needs: [tests, wheels, installers]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          pattern: installer-*
          merge-multiple: true
          path: dist
      - run: packaging/release.sh "$GITHUB_REF_NAME"
        env:
          GH_TOKEN: ${{ github.token }}
