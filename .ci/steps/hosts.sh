#!/usr/bin/env bash
# The real Claude Code, Codex, Gemini CLI and opencode, with a scripted model. Arguments go to Python's unittest.
set -euo pipefail
.ci/npm-install tests/hosts/package.json hosts

# In a network of their own, the hosts reach nothing but the mocks.
isolated=(unshare --net)
[ "$(id -u)" = 0 ] || isolated+=(--map-root-user)
PATH="$TOOLCHARTER_TOOLS/hosts/node_modules/.bin:$PATH" exec "${isolated[@]}" \
    python3 -B -m unittest discover --start-directory tests/hosts "$@"
