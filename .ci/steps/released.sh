#!/usr/bin/env bash
# Projects written against each release still build and work.
exec tests/released/run.sh "$@"
