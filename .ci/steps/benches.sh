#!/usr/bin/env bash
# rustfmt and clippy on the benchmark's packages, which are outside the workspace.
set -euo pipefail
source .ci/types-only.sh

for manifest in benches/*/Cargo.toml benches/peers/*/Cargo.toml; do
    cargo fmt --manifest-path "$manifest" --check
    cargo clippy --manifest-path "$manifest" --locked --all-targets -- -D warnings
done
