#!/usr/bin/env bash
# `lint --accept` on the corpus, the GitHub Action, the pre-commit hooks, and lint on public servers.
set -euo pipefail
shellcheck hooks/*.sh
.ci/npm-install tests/adoption/package.json public --ignore-scripts
"${TOOLCHARTER_TOOLS:?run this through .ci/run}/python/bin/python" -B -m unittest discover --start-directory tests/adoption "$@"
