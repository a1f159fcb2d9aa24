# A tag such as v0.2.0 builds, tests and publishes the packages. Started by hand, it publishes nothing.
name: Release

on:
  push:
    tags: ['v*.*.*']
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {system: ubuntu-24.04, target: x86_64-unknown-linux-gnu}
          - {system: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu}
          - {system: macos-15, target: aarch64-apple-darwin}
          - {system: macos-15-intel, target: x86_64-apple-darwin}
          - {system: windows-2025, target: x86_64-pc-windows-msvc}
    runs-on: ${{ matrix.system }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: '3.13'
      - name: The tag is the crate's version
        if: ${{ github.ref_type == 'tag' }}
        run: grep -q "^version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: cargo test --locked -- --include-ignored
      - run: ci/check-install.sh
        if: ${{ runner.os == 'Linux' }}
      - run: python -m pip install maturin==1.17.0 ziglang
      - run: python ci/package.py "$TARGET"
      - run: python ci/check_package.py
      - uses: ./
        with:
          version: source
          arguments: run cases/knight-move --solution builtin:knight-move
          artifact: reports-${{ matrix.target }}
      - uses: actions/upload-artifact@v7
        with:
          name: dist-${{ matrix.target }}
          path: target/packages

  publish:
    if: ${{ github.ref_type == 'tag' }}
    needs: package
    runs-on: ubuntu-latest
    environment: pypi
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: dist-*
      - run: |
          mkdir wheels
          cp dist-*/*.whl wheels
          cat dist-*/SHA256SUMS >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes SHA256SUMS dist-*/katajudge-*
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          packages-dir: wheels
