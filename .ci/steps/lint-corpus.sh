#!/usr/bin/env bash
# Scores the lint rules on real servers' tools, and lints the webhooks spec of the design.
set -euo pipefail
cargo test --workspace --lib tests::corpus -- --ignored --show-output
