#!/usr/bin/env bash
# The public crates keep the API of each release.
set -euo pipefail
.ci/install-semver-checks
source .ci/types-only.sh
export CARGO_TARGET_DIR="$CARGO_TARGET_DIR-semver"
exec tests/released/semver.sh "$@"
