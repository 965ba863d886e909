# Sourced: a scratch home outside the checkout, in which `cargo install` is quick.
root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

export CARGO_HOME=${CARGO_HOME:-$HOME/.cargo} RUSTUP_HOME=${RUSTUP_HOME:-$HOME/.rustup}
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target} CARGO_INSTALL_ROOT=$scratch/installed
export CARGO_PROFILE_DEV_DEBUG=false CARGO_INCREMENTAL=0 PYTHONDONTWRITEBYTECODE=1
export HOME=$scratch/home PATH=$CARGO_INSTALL_ROOT/bin:$PATH
unset XDG_CONFIG_HOME XDG_STATE_HOME DISPLAY WAYLAND_DISPLAY
mkdir "$HOME"
