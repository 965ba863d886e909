#!/usr/bin/env bash
# The official clients, and the approval page in a browser.
exec tests/clients/run.sh "$@"
