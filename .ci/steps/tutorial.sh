#!/usr/bin/env bash
# The tutorial and the page on publishing.
exec tests/tutorials/tutorial.sh "$@"
