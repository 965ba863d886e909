# Runs before a page. It swaps release builds for debug builds, and changes nothing else.
cargo() {
  if [[ $1 != install ]]; then
    command cargo "$@"
  elif [[ $* == *--git* && -n ${ARCHIVES:-} ]]; then
    command cargo install --debug --path "$ARCHIVES"/toolcharter-[0-9]* \
      --config "patch.crates-io.toolcharter-common.path='$(echo "$ARCHIVES"/toolcharter-common-*)'" \
      --config "patch.crates-io.toolcharter-runtime.path='$(echo "$ARCHIVES"/toolcharter-runtime-*)'"
  else
    command cargo "$@" --debug
  fi
}

toolcharter() {
  if [[ $1 == bundle ]]; then
    command toolcharter "$@" --profile "${BUNDLE_PROFILE:-dev}"
  else
    command toolcharter "$@"
  fi
}
