#!/usr/bin/env bash
# The public crates keep the API of each release.
set -euo pipefail
.ci/install-semver-checks
exec tests/released/semver.sh "$@"
