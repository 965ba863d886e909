#!/usr/bin/env bash
# The GitHub Action: lint's findings become annotations, and the changes the job's summary.
# A failed lint does not keep diff from running.
set -o pipefail
toolcharter=$(dirname "$0")/toolcharter.sh
status=0

lint=(lint --format github ${TOOLCHARTER_EXCEPTIONS:+"--exceptions=$TOOLCHARTER_EXCEPTIONS"})
if [ -n "$TOOLCHARTER_COMMAND" ]; then
    eval "server=($TOOLCHARTER_COMMAND)"
    # shellcheck disable=SC2154
    "$toolcharter" "${lint[@]}" -- "${server[@]}" || status=$?
    now=$RUNNER_TEMP/toolcharter-listing.json
    # With `--save`, annotations would point into the saved file, and not into the source.
    [ -z "$TOOLCHARTER_BASE" ] || "$toolcharter" lint --save "$now" -- "${server[@]}" >/dev/null
else
    "$toolcharter" "${lint[@]}" "$TOOLCHARTER_PATH" || status=$?
    now=$TOOLCHARTER_PATH
fi

if [ -n "$TOOLCHARTER_BASE" ]; then
    "$toolcharter" diff ${TOOLCHARTER_BASELINE:+"--baseline=$TOOLCHARTER_BASELINE"} \
        -- "$TOOLCHARTER_BASE:./$TOOLCHARTER_PATH" "$now" | tee -a "$GITHUB_STEP_SUMMARY" || status=$?
fi
exit "$status"
