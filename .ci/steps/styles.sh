#!/usr/bin/env bash
# Random values in every style and place, decoded by other people's libraries. Takes: [SEED [ROUNDS]]
set -euo pipefail
source tests/support/serve.sh

stage_scripts tests/styles
typescript "$scratch/round_trip.ts" "$scratch/spec" "$@"
