# The R packages that fields of DESCRIPTION name. Base R only, since it runs before any is there.
#
#   Rscript dev/packages.R list FIELD...      print them
#   Rscript dev/packages.R missing FIELD...   print those that are absent or too old
#   Rscript dev/packages.R install FIELD...   install those from CRAN
#   Rscript dev/packages.R library            make the user's library if no other can be written

# Least versions, named by package.
required_packages <- function(fields) {
  text <- read.dcf("DESCRIPTION", fields)
  entries <- trimws(unlist(strsplit(text[!is.na(text)], ",")))
  versions <- ifelse(grepl(">=", entries), gsub(".*>=|[) ]", "", entries), "0.0")
  names(versions) <- sub("[ (].*", "", entries)
  versions[!names(versions) %in% rownames(installed.packages(.Library, priority = "base"))]
}

missing_packages <- function(fields) {
  required <- required_packages(fields)
  present <- function(name) {
    nzchar(system.file(package = name)) && packageVersion(name) >= required[[name]]
  }
  Filter(Negate(present), names(required))
}

install_missing <- function(fields) {
  missing <- missing_packages(fields)
  if (length(missing) == 0) {
    return(invisible())
  }
  if ("@CRAN@" %in% getOption("repos")) chooseCRANmirror(ind = 1, local.only = TRUE)
  install.packages(missing)
  failed <- missing_packages(fields)
  if (length(failed) > 0) stop("could not install ", toString(failed), call. = FALSE)
}

make_library <- function() {
  if (file.access(.libPaths()[1], mode = 2) != 0) {
    paths <- strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep)[[1]]
    dir.create(paths[1], recursive = TRUE)
  }
}

args <- commandArgs(trailingOnly = TRUE)
fields <- args[-1]
switch(args[1],
  list = writeLines(names(required_packages(fields))),
  missing = writeLines(missing_packages(fields)),
  install = install_missing(fields),
  library = make_library(),
  stop("unknown command: ", args[1])
)
