#!/usr/bin/env bash
# Compares the API of both public crates with that of the latest release. Only additions pass.
# Items marked `#[doc(hidden)]` are not promised, and are not compared.
set -euo pipefail
cd "$(dirname "$0")/../.."

release=92aeb5f

# The type is stated, because the version in Cargo.toml would otherwise decide what may break.
cargo semver-checks --baseline-rev "$release" --release-type minor --all-features \
    --package toolcharter --package toolcharter-runtime
