#!/usr/bin/env bash
# The real Claude Code, Codex, Gemini CLI and opencode, with a scripted model. Arguments go to Python's unittest.
set -euo pipefail
hosts="${TOOLCHARTER_TOOLS:?run this through .ci/run}/hosts"

if ! cmp -s tests/hosts/package.json "$hosts/package.installed"; then
    mkdir -p "$hosts"
    cp tests/hosts/package.json "$hosts/"
    (cd "$hosts" && npm install --silent --no-audit --no-fund && cp package.json package.installed)
fi

# In a network of their own, the hosts reach nothing but the mocks.
isolated=(unshare --net)
[ "$(id -u)" = 0 ] || isolated+=(--map-root-user)
PATH="$hosts/node_modules/.bin:$PATH" exec "${isolated[@]}" \
    python3 -B -m unittest discover --start-directory tests/hosts "$@"
