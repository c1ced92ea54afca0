#!/bin/sh
# Builds the engine and leaves libbridge.a beside this script.
# Usage: build.sh [TARGET_TRIPLE]

set -eu
cd "$(dirname "$0")"
PATH="$PATH:$HOME/.cargo/bin"
triple=${1:-}

# CRAN allows two jobs.
set -- --release --jobs "${CARGO_BUILD_JOBS:-2}" --manifest-path bridge/Cargo.toml
[ -z "$triple" ] || set -- "$@" --target "$triple"

if [ -f vendor.tar.xz ]; then
  # A release builds from the crates that it carries, and leaves nothing behind.
  trap 'rm -rf offline' EXIT
  mkdir -p offline
  (cd offline && tar -xf ../vendor.tar.xz)
  export CARGO_HOME="$PWD/offline/home"
  target_dir=${CARGO_TARGET_DIR:-offline/target}
  set -- "$@" --frozen --config offline/config.toml
else
  target_dir=${CARGO_TARGET_DIR:-target}
fi

rustc --version
echo cargo build "$@"
cargo build "$@" --target-dir "$target_dir"
cp "$target_dir/$triple/release/libbridge.a" .
