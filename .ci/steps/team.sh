#!/usr/bin/env bash
# A server for a team, with a real issuer, real clients, a browser and Gitea.
exec tests/team/run.sh "$@"
