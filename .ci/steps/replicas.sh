#!/usr/bin/env bash
# Confirmations across replicas.
exec tests/replicas/run.sh "$@"
