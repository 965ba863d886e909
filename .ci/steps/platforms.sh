#!/usr/bin/env bash
# The runtime and the command type-check for Windows and macOS. Nothing here can run them.
set -euo pipefail
source .ci/types-only.sh
export PATH="${TOOLCHARTER_TOOLS:?run this through .ci/run}/cross/bin:$PATH" CARGO_TARGET_DIR="$CARGO_TARGET_DIR-platforms"

cargo clippy --locked --all-features --package toolcharter --package toolcharter-runtime \
    --target x86_64-pc-windows-msvc --target aarch64-apple-darwin -- -D warnings
