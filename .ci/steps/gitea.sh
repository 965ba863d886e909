#!/usr/bin/env bash
# Runs docs/api-tutorial.md against a Gitea of its own, and then the same calls through MCP.
# With --all, it imports and compiles every operation of that Gitea instead.
set -euo pipefail
source .ci/steps/tutorials/scratch.sh

cd "$scratch"
python3 "$root/.ci/steps/tutorials/gitea.py" "$root/docs/api-tutorial.md" "$@"
