#!/usr/bin/env bash
# The edit, build, lint loop, and the mistakes that must not compile.
exec python3 tests/build-loop/build_loop.py "$@"
