#!/usr/bin/env bash
# The official conformance suite, for both eras. Of the unscored scenarios, only
# `server-sse-polling` may fail.
set -euo pipefail
source tests/support/serve.sh

serve conformance-server --http --log-level info
for revision in 2025-11-25 2026-07-28; do
    report="$scratch/$revision.txt"
    (cd "$TOOLCHARTER_TOOLS" && NO_COLOR=1 npx @modelcontextprotocol/conformance@0.2.0-alpha.12 \
        server --url "$url" --requirements "$revision") >"$report" 2>&1 || { cat "$report"; exit 1; }
    sed -n '/SUMMARY/,$p' "$report"
    if grep '✗' "$report" | grep -v 'server-sse-polling'; then exit 1; fi
    grep -q '✓' "$report"
done
grep -q '✓ tasks-' "$report"
