#!/usr/bin/env bash
# The edit, build, lint loop, and the mistakes that must not compile.
set -euo pipefail
python3 tests/build_loop.py
