# Builds the release tarball once, then checks it as CRAN would on each system.
name: R CMD check

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  dist:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: r-lib/actions/setup-pandoc@v2
      - uses: r-lib/actions/setup-r@v2
        with:
          use-public-rspm: true
      - uses: r-lib/actions/setup-r-dependencies@v2
        with:
          needs: dev
      - run: dev/dist.sh
      - uses: actions/upload-artifact@v4
        with:
          name: tarball
          path: litse_*.tar.gz

  check:
    needs: dist
    runs-on: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: r-lib/actions/setup-pandoc@v2
      - uses: r-lib/actions/setup-r@v2
        with:
          use-public-rspm: true
      - uses: r-lib/actions/setup-r-dependencies@v2
      - if: runner.os == 'Windows'
        run: rustup target add x86_64-pc-windows-gnu
      - uses: actions/download-artifact@v4
        with:
          name: tarball
      - run: cargo test --locked --workspace
      - run: R CMD check --as-cran --no-manual litse_*.tar.gz
        env:
          NOT_CRAN: "false"
          _R_CHECK_CRAN_INCOMING_REMOTE_: "false"
          _R_CHECK_SYSTEM_CLOCK_: "false"
          _R_CHECK_TESTS_NLINES_: "0"
      - run: Rscript dev/check-log.R litse.Rcheck/00check.log
