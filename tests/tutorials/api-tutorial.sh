#!/usr/bin/env bash
# Runs docs/api-tutorial.md against a Gitea of its own, and then the same calls through MCP,
# to the spec as it is served and as it is compiled.
# With --all, it imports and compiles every operation of that Gitea instead.
set -euo pipefail
source tests/tutorials/scratch.sh

cd "$scratch"
python3 "$root/tests/tutorials/gitea.py" "$root/docs/api-tutorial.md" "$@"
