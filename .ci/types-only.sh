# Sourced by the checks that run no program of ours. They have a target folder of their own, so they
# never wait for the tests' builds.
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:?run this through .ci/run}/types"

# A type check needs nothing from dependencies' C code, which for another system would need its headers.
export CC=true AR="$PWD/.ci/empty-archive"
