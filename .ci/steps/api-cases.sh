#!/usr/bin/env bash
# Imports small API descriptions, serves each, and compares what it sends and gives. Takes: [--built] [CASE...]
exec "$TOOLCHARTER_TOOLS/python/bin/python" -B "$TOOLCHARTER_SHARED/api-cases/run.py" \
    --cli "$(command -v toolcharter)" "$@"
