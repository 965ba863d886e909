#!/bin/sh
# Runs this checkout's toolcharter, for the GitHub Action and the pre-commit hooks. The first run
# builds it. TOOLCHARTER names an installed one to run instead.
set -eu
if [ -z "${TOOLCHARTER:-}" ]; then
    checkout=$(cd "$(dirname "$0")/.." && pwd)
    # Without optimisation it builds several times faster, and still lints in a moment.
    (cd "$checkout" && CARGO_PROFILE_DEV_DEBUG=false CARGO_INCREMENTAL=0 \
        cargo build --quiet --locked --package toolcharter --target-dir target)
    TOOLCHARTER=$checkout/target/debug/toolcharter
fi
exec "$TOOLCHARTER" "$@"
