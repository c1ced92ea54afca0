ism_example <- function(name) {
  ism_read(system.file("extdata", "infinite-sites", paste0(name, ".dat"), package = "litse"))
}

# A file of ../shared/data/infinite-sites, from the nearest folder above that has it.
ism_shared <- function(name) {
  above <- Reduce(function(dir, i) dirname(dir), 1:6, normalizePath("."), accumulate = TRUE)
  paths <- file.path(above, "shared", "data", "infinite-sites", name)
  testthat::skip_if_not(any(file.exists(paths)), "../shared/data/infinite-sites is absent")
  paths[file.exists(paths)][1]
}

ism_read_text <- function(lines, ...) {
  path <- withr::local_tempfile()
  writeLines(lines, path, useBytes = TRUE)
  ism_read(path, ...)
}

# `centre` ancestral sequences, and for each tip its number of sites and its count.
ism_star <- function(centre, sites, counts) {
  ism_data(rbind(0, diag(length(sites))[, rep(seq_along(sites), sites)]), c(centre, counts))
}
