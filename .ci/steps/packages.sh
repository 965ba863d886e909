#!/usr/bin/env bash
# Every format of `bundle`, installed and run. Arguments go to Python's unittest.
exec python3 -B -m unittest discover --start-directory tests/packages "$@"
