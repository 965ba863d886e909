#!/usr/bin/env bash
# The official conformance suite.
exec tests/conformance-server/run.sh "$@"
