#!/usr/bin/env bash
# Two people use a hosted server: see team.py for what runs, and team.ts for what they do.
set -euo pipefail
source tests/support/serve.sh
stage_scripts tests/team
cp -r tests/team/spec "$scratch/spec"
PYTHONPATH=tests/support "$TOOLCHARTER_TOOLS/python/bin/python" -B tests/team/team.py "$scratch"
