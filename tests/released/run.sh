#!/usr/bin/env bash
# Builds each release's frozen project against today's crates, and drives its binaries.
# Arguments go to Python's unittest, as in `-k stored`.
set -euo pipefail
cd "$(dirname "$0")"
root=$(cd ../.. && pwd)
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$root/target}"
export PROGRAMS="$CARGO_TARGET_DIR/debug"

digest() {
    git ls-files -z --cached --others --exclude-standard | LC_ALL=C sort -z |
        xargs -0 sha256sum | sha256sum | cut -d ' ' -f 1
}

(cd "$root" && cargo build --quiet --workspace --all-targets)

for folder in [0-9]*/; do
    release=${folder%/}
    (
        cd "$release"
        if ! grep -qxF "$release $(digest)" ../digests.txt; then
            echo "tests/released/$release has the digest $(digest), which is not in digests.txt." >&2
            echo "A released project never changes: see tests/released/README.md." >&2
            exit 1
        fi
        # The project has no lock file of its own, since today's crates decide its dependencies.
        cp "$root/Cargo.lock" .
        cargo build --workspace --all-targets
        cargo test --workspace --quiet
        # The time limit ends a run that hangs.
        timeout 600 python3 -B -m unittest discover --start-directory checks "$@"
        cargo fmt --check
        cargo clippy --workspace --all-targets -- -D warnings
    )
done
