#!/usr/bin/env bash
# Installs what is missing, and nothing that is already here. Each level includes those before it.
#
#   dev/setup.sh run     R, Rust and the packages that litse imports
#   dev/setup.sh test    the suggested packages, pandoc and a browser
#   dev/setup.sh dev     linters, roxygen2 and pkgdown
#   dev/setup.sh check   what a full R CMD check calls on
#
# Programs come from apt. On other systems this names the missing ones and stops.

set -euo pipefail
cd "$(dirname "$0")/.."
PATH="$PATH:$HOME/.cargo/bin"

have() { command -v "$1" >/dev/null; }

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

apt_update() {
  [ -n "${apt_updated:-}" ] || as_root apt-get update -qq
  apt_updated=yes
}

# The version that apt would install, if any.
apt_version() { LC_ALL=C apt-cache policy "$1" | sed -n 's/^ *Candidate: \([0-9]\)/\1/p'; }

apt_install() {
  [ $# -gt 0 ] || return 0
  if ! have apt-get; then
    echo "Install your system's equivalents of these Debian packages, then try again: $*" >&2
    exit 1
  fi
  echo "Installing $*"
  apt_update
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends --no-remove "$@" >/dev/null
}

# Each argument is COMMAND:PACKAGE.
need_programs() {
  local pair missing=()
  for pair; do have "${pair%:*}" || missing+=("${pair#*:}"); done
  apt_install ${missing[@]+"${missing[@]}"}
}

need_rust() {
  ./configure >/dev/null 2>&1 && return
  # A toolchain that the user chose is theirs to update: configure says how.
  if have apt-get && ! have cargo; then
    apt_update
    # Where Debian's default Rust is old, it keeps a new one for building browsers.
    if [ -n "$(apt_version cargo-web)" ]; then
      apt_install cargo-web ca-certificates
    else
      apt_install cargo ca-certificates
    fi
  fi
  ./configure
}

need_rust_linters() {
  cargo fmt --version >/dev/null 2>&1 && cargo clippy --version >/dev/null 2>&1 && return
  if have rustup; then
    rustup component add rustfmt clippy
  elif dpkg -s cargo-web >/dev/null 2>&1; then
    apt_install rustfmt-web rust-web-clippy
  else
    apt_install rustfmt rust-clippy
  fi
}

# Ubuntu has Chromium only as a snap.
need_browser() {
  have chromedriver && return
  apt_update
  [ -z "$(apt_version chromium)" ] || apt_install chromium chromium-driver
}

# The arguments are fields of DESCRIPTION. Debian's builds serve only Debian's own R.
need_r_packages() {
  local missing name debs=()
  missing=$(Rscript dev/packages.R missing "$@")
  [ -n "$missing" ] || return 0
  if dpkg -S "$(R RHOME)/bin/R" >/dev/null 2>&1; then
    apt_update
    for name in $(echo "$missing" | tr '[:upper:]' '[:lower:]'); do
      [ -z "$(apt_version "r-cran-$name")" ] || debs+=("r-cran-$name")
    done
    apt_install ${debs[@]+"${debs[@]}"}
  fi
  Rscript dev/packages.R install "$@"
}

setup_run() {
  need_programs Rscript:r-base-core cc:build-essential
  need_rust
  Rscript dev/packages.R library
  need_r_packages Imports
}

setup_test() {
  setup_run
  need_r_packages Suggests
  # Without these, the tests of the report and the app skip themselves.
  if have apt-get; then
    need_programs pandoc:pandoc
    need_browser
  fi
}

setup_dev() {
  setup_test
  need_programs git:git pandoc:pandoc shellcheck:shellcheck xz:xz-utils
  need_rust_linters
  need_r_packages Config/Needs/dev
}

setup_check() {
  setup_dev
  need_programs checkbashisms:devscripts qpdf:qpdf tidy:tidy pdflatex:texlive-latex-base
  kpsewhich ptmr8t.tfm >/dev/null || apt_install texlive-fonts-recommended
}

"setup_${1:?name a level: run, test, dev or check}"
