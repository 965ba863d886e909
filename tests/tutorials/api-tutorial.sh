#!/usr/bin/env bash
# Runs docs/api-tutorial.md against a Gitea of its own, and then the same calls through MCP,
# to the spec as it is served and as it is compiled.
# Before that, it imports every operation of that Gitea, and tries files and pages.
# With --all, it compiles all those in place of the tutorial.
set -euo pipefail
source tests/tutorials/scratch.sh

cd "$scratch"
PYTHONPATH=$root/tests/support "$TOOLCHARTER_TOOLS/python/bin/python" "$root/tests/tutorials/gitea.py" "$root/docs/api-tutorial.md" "$@"
