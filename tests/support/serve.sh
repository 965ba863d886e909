# Sourced by the steps that need servers. Each is stopped when the step ends.
scratch=$(mktemp -d)
servers=()
trap 'kill "${servers[@]}" 2>/dev/null || true; wait; rm -rf "$scratch"' EXIT
export XDG_STATE_HOME="$scratch/state" BROWSER=none

# Starts a server on a free port, and sets `url`.
serve() {
    local log="$scratch/server-${#servers[@]}.log"
    "$@" --port 0 2>"$log" &
    servers+=($!)
    for _ in $(seq 200); do
        url=$(grep -so 'http://.*' "$log") && return
        sleep 0.05
    done
    cat "$log" >&2
    return 1
}

# Copies a folder's TypeScript to `scratch`, since node looks for packages beside a script.
stage_scripts() {
    cp "$1"/*.ts tests/support/support.ts tests/clients/package.json "$scratch"
    ln -s "$TOOLCHARTER_TOOLS/node_modules" "$scratch/node_modules"
}

typescript() {
    node --experimental-strip-types --no-warnings "$@"
}
