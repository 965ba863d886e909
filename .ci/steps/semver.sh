#!/usr/bin/env bash
# The public crates keep the API of each release.
exec tests/released/semver.sh "$@"
