#!/usr/bin/env bash
# The runtime and the command type-check for Windows and macOS. Nothing here can run them.
set -euo pipefail
export PATH="${TOOLCHARTER_TOOLS:?run this through .ci/run}/cross/bin:$PATH" CARGO_TARGET_DIR="$CARGO_TARGET_DIR/cross"
export CARGO_PROFILE_DEV_DEBUG=false CARGO_INCREMENTAL=0

# Dependencies' C code needs each system's headers, and a type check does not need its result.
export TARGET_CC=true TARGET_AR="$PWD/tests/packages/empty-archive.sh"
cargo clippy --locked --all-features --package toolcharter --package toolcharter-runtime \
    --target x86_64-pc-windows-msvc --target aarch64-apple-darwin -- -D warnings
