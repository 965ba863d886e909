# Pushing the tag vVERSION publishes that version. It needs the secrets NPM_TOKEN and
# CARGO_REGISTRY_TOKEN, and this workflow as a trusted publisher on PyPI.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  check:
    uses: ./.github/workflows/ci.yml

  build:
    needs: check
    strategy:
      matrix:
        include:
          - { target: x86_64-unknown-linux-gnu, os: ubuntu-latest }
          - { target: aarch64-unknown-linux-gnu, os: ubuntu-latest }
          - { target: x86_64-apple-darwin, os: macos-latest }
          - { target: aarch64-apple-darwin, os: macos-latest }
          - { target: x86_64-pc-windows-msvc, os: windows-latest, ending: .exe }
    runs-on: ${{ matrix.os }}
    env:
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v5
      - run: rustup target add ${{ matrix.target }}
      - if: runner.os == 'Linux'
        run: |
          pip install -r tests/packages/requirements.txt
          cargo zigbuild --locked --release --package toolcharter --target ${{ matrix.target }}.2.17
      - if: runner.os != 'Linux'
        run: cargo build --locked --release --package toolcharter --target ${{ matrix.target }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: target/${{ matrix.target }}/release/toolcharter${{ matrix.ending }}
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          path: target/built
      - uses: actions/setup-node@v5
        with:
          node-version: lts/*
          registry-url: https://registry.npmjs.org
      - name: Make the packages
        run: |
          toolcharter=target/built/x86_64-unknown-linux-gnu/toolcharter
          chmod +x "$toolcharter"
          test "$("$toolcharter" --version)" = "toolcharter ${GITHUB_REF_NAME#v}"
          "$toolcharter" bundle --self --format npm,wheel,archive --prebuilt target/built/*/*
          mkdir target/wheels && cp dist/*.whl target/wheels
      # First, since a project that a packaged command makes depends on them.
      - name: Publish the crates
        env:
          CARGO_REGISTRY_TOKEN: ${{ secrets.CARGO_REGISTRY_TOKEN }}
        run: cargo publish --locked -p toolcharter-common -p toolcharter-runtime -p toolcharter
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --generate-notes dist/*
      - name: Publish on npm, the launcher last
        env:
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          for package in ./dist/*-{x64,arm64}-*.tgz "./dist/toolcharter-${GITHUB_REF_NAME#v}.tgz"; do
            npm publish --access public "$package"
          done
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          packages-dir: target/wheels
