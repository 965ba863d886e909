#!/usr/bin/env bash
# Imports and compiles the corpus, and runs the differential test of the generated types.
set -euo pipefail

cargo test --workspace --test command compiled -- --ignored --nocapture
