#!/usr/bin/env bash
# The API tutorial, against a real Gitea.
exec tests/tutorials/api-tutorial.sh "$@"
