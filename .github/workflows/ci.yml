# `.ci/run` has the checks that need Debian and data from outside the repository. These need only Rust.
name: CI

on:
  push:
  pull_request:
  workflow_call:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: cargo fmt --all --check
      - run: cargo clippy --workspace --all-targets --all-features --locked -- -D warnings
      - run: cargo test --workspace --locked

  platform:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: lts/*
      - uses: astral-sh/setup-uv@v6
      - run: cargo test --locked --lib --package toolcharter-common --package toolcharter-runtime --all-features
      - name: Package a new project, and run its examples from npm and from the wheel
        run: |
          cargo install --locked --debug --path codegen
          cd "$RUNNER_TEMP"
          toolcharter new greeter --source "$GITHUB_WORKSPACE"
          toolcharter bundle greeter/spec --profile dev --format mcpb,npm,wheel,archive --out dist
          npm install --global ./dist/*.tgz
          greeter test
          uvx --from dist/*.whl greeter test
