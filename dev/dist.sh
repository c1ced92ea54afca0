#!/usr/bin/env bash
# Builds litse_VERSION.tar.gz from the files that git tracks, with the Rust crates inside.
# Usage: dev/dist.sh [OUTPUT_DIR]

set -euo pipefail
output=$(cd "${1:-.}" && pwd)
cd "$(dirname "$0")/.."
cran_limit=5000000

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir "$stage/litse"
git ls-files -z | tar -cf - --null -T - | tar -xf - -C "$stage/litse"
Rscript dev/vendor.R "$stage/litse"
(cd "$stage" && R CMD build litse)

tarball=$(basename "$stage"/litse_*.tar.gz)
mv "$stage/$tarball" "$output"
bytes=$(wc -c <"$output/$tarball")
echo "$output/$tarball: $bytes bytes"
if [ "$bytes" -ge $cran_limit ]; then
  echo "That is over CRAN's limit of $cran_limit." >&2
  exit 1
fi
