#!/usr/bin/env bash
# The official TypeScript and Python clients over each transport, and the approval page and an app in Chromium.
# Also published schemas in the TypeScript clients, and patterns against node.
set -euo pipefail
source tests/support/serve.sh
export PROBE_SERVER_API_KEY=unused

serve probe-server --http && http=$url
serve probe-server --sse && sse=$url
stage_scripts tests/clients

typescript "$scratch/sdk_clients.ts" "$(command -v probe-server)" "$http" "$sse"
"$TOOLCHARTER_TOOLS/python/bin/python" tests/clients/sdk_client.py "$(command -v probe-server)" "$http" "$sse"
typescript "$scratch/approval_page.ts" "$(command -v probe-server)" \
    "$(command -v chromium)" "$CARGO_TARGET_DIR/approval-page.png"
typescript "$scratch/app.ts" "$scratch/bell" "$(command -v chromium)"
typescript "$scratch/schemas.ts" "$scratch/echo"
cargo test --quiet --workspace --test patterns -- --ignored
