#!/usr/bin/env bash
# Scores the lint rules on real servers' tools, and lints the webhooks spec of the design.
set -euo pipefail
cargo test --package toolcharter --lib tests::corpus -- --ignored --show-output
