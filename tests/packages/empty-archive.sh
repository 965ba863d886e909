#!/bin/sh
# Stands in for an archiver where C code is not compiled: it leaves an empty library.
for argument; do
    case $argument in *.a) : >"${argument#-out:}" ;; esac
done
