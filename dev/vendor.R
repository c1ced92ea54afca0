# Adds the Rust crates (src/rust/vendor.tar.xz) and their credits (inst/AUTHORS) to a copy of the
# package. src/rust/build.sh unpacks the archive.
# Usage: Rscript dev/vendor.R PACKAGE_DIR

package <- normalizePath(commandArgs(trailingOnly = TRUE)[1])

cargo <- function(command, ...) {
  manifest <- file.path(package, "src", "rust", "bridge", "Cargo.toml")
  args <- c(command, "--quiet", "--locked", "--manifest-path", manifest, ...)
  processx::run("cargo", args, stderr = "")$stdout
}

# Empties what a dependency's build never reads. The files stay, because manifests name them.
prune_crate <- function(crate) {
  files <- list.files(crate, recursive = TRUE, all.files = TRUE)
  unused <- grepl("^(tests/|benches/|examples/|CHANGELOG|RELEASES|Cargo[.]lock)", files)
  file.create(file.path(crate, files[unused]))
  # Cargo still matches the crate's checksum to the lock file, but no longer each file's.
  path <- file.path(crate, ".cargo-checksum.json")
  writeLines(sprintf('{"files":{},"package":"%s"}', jsonlite::read_json(path)$package), path)
}

write_archive <- function(path) {
  withr::local_dir(withr::local_tempdir())
  cargo("vendor", "crates")
  for (crate in list.dirs("crates", recursive = FALSE)) prune_crate(crate)
  # Cargo reads a path in a config file from the folder above that file's own.
  writeLines(con = "config.toml", c(
    'source.crates-io.replace-with = "vendored"',
    'source.vendored.directory = "offline/crates"'
  ))
  tar(path, compression = "xz", compression_level = 9, tar = "internal")
}

credit_crate <- function(crate) {
  authors <- trimws(sub("<.*", "", unlist(crate$authors)))
  if (length(authors) == 0) authors <- paste("The", crate$name, "developers")
  c(
    "", paste(crate$name, crate$version),
    paste("  Authors:", toString(authors)),
    paste("  Licence:", crate$license),
    sprintf("  Source:  %s", crate$repository)
  )
}

write_credits <- function(path) {
  crates <- jsonlite::parse_json(cargo("metadata", "--format-version", "1"))$packages
  bundled <- Filter(function(crate) !is.null(crate$source), crates)
  writeLines(con = path, useBytes = TRUE, c(
    "litse bundles these Rust crates in src/rust/vendor.tar.xz, each with its licence text.",
    "Their tests, benchmarks, examples and change logs are left out.",
    unlist(lapply(bundled, credit_crate))
  ))
}

write_archive(file.path(package, "src", "rust", "vendor.tar.xz"))
write_credits(file.path(package, "inst", "AUTHORS"))
