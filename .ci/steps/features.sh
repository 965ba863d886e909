#!/usr/bin/env bash
# Each feature of the runtime compiles alone, as does the reference server, and a server links only the sources that it uses.
set -euo pipefail
source .ci/types-only.sh

# A workspace build turns on every feature that any member needs, and so hides a missing one.
cargo clippy -p toolcharter-runtime -p toolcharter --no-default-features -- -D warnings
cargo clippy -p repo-context -- -D warnings
for feature in http api api-oauth oauth otel redis sqlite postgres commands tasks formats; do
    cargo clippy -p toolcharter-runtime --features "$feature" -- -D warnings
done

# Fails unless the drivers and libraries of features among the crates that `cargo tree ARGS` lists are exactly those named first.
links() {
    local expected=$1 found
    shift
    found=$(cargo tree --locked --edges normal,build --prefix none "$@" |
        sed -nE 's/^(jsonwebtoken|libsqlite3-sys|oauth2|opentelemetry|tokio-postgres) .*/\1/p' | sort -u | xargs)
    [ "$found" = "$expected" ] || { echo "$* links \"$found\", not \"$expected\"" >&2; exit 1; }
}
links "" -p webhooks
links "" -p incidents
links libsqlite3-sys -p toolcharter-runtime --features sqlite
links tokio-postgres -p toolcharter-runtime --features postgres
links oauth2 -p toolcharter-runtime --features api-oauth

# A server needs `toolcharter-common` for its build script and for itself. Cargo compiles it once only if
# all that it depends on has the same features for both.
tree() { cargo tree --locked --manifest-path benches/bench-server/Cargo.toml --edges normal,build --prefix none "$@"; }
shared=$(tree -p toolcharter-common | cut -d' ' -f1)
with_two_sets=$(tree --format '{p} {f}' | sed 's/ (\*)//' | sort -u | cut -d' ' -f1,2 | uniq -d)
if grep -Fw "$shared" <<<"$with_two_sets"; then echo "compiled twice for one server" >&2; exit 1; fi
