name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  # conda-forge must have this version's standard library for Windows.
  RUSTUP_TOOLCHAIN: 1.95.0
  CARGO_INCREMENTAL: 0

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install ${{ env.RUSTUP_TOOLCHAIN }} --profile minimal
      - run: cargo test --locked --no-fail-fast

  package:
    if: github.ref_type == 'tag'
    strategy:
      matrix:
        include:
          - { system: ubuntu-latest, script: package.sh }
          - { system: macos-latest, script: package-macos.sh }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      # The default profile has the standard library's licenses.
      - run: rustup toolchain install ${{ env.RUSTUP_TOOLCHAIN }} --profile default
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
      - run: .ci/${{ matrix.script }} packages
      - uses: actions/upload-artifact@v4
        with:
          name: packages-${{ matrix.system }}
          path: packages

  # The Windows package is built on Linux, so this is its first run on the real system.
  try-packages:
    needs: package
    strategy:
      matrix:
        include:
          - { system: ubuntu-latest, unpack: tar -xzf *-linux.tar.gz, program: rulelab }
          - { system: windows-latest, unpack: 7z x *-windows.zip, program: rulelab.com }
          - { system: macos-latest, unpack: unzip -q *-macos.zip, program: rulelab.app/Contents/MacOS/rulelab }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 15
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - shell: bash
        run: |
          ${{ matrix.unpack }}
          cd rulelab-*/
          ./${{ matrix.program }} check --dir empty

  release:
    needs: [test, try-packages]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "See CHANGELOG.md." rulelab-*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
