#!/usr/bin/env bash
# Two replicas behind nginx, with a real Redis.
set -euo pipefail
PYTHONPATH=tests/support python3 -B tests/replicas/replicas.py "$CARGO_TARGET_DIR/debug/probe-server"
