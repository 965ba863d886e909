#!/usr/bin/env bash
# Two replicas behind nginx, with a real Redis.
set -euo pipefail
cargo build -q --workspace --features probe-server/redis --bin probe-server
python3 tests/replicas/replicas.py "$CARGO_TARGET_DIR/debug/probe-server"
