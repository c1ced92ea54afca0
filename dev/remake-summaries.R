# Runs the simulations of the vignettes on the installed package, and stores their summaries beside
# their scripts in inst/studies. Install again afterwards, so that the vignettes find them.
#
#   Rscript dev/remake-summaries.R           every part
#   Rscript dev/remake-summaries.R joint     the parts whose names hold any of these words
#
# LITSE_WORKERS sets the number of processes; the default is one for each core.

# A part is a script, and after a hyphen the `method` that it is given.
parts <- c(
  "trees", "times", "accuracy", "answers-imh", "answers-joint", "proportions",
  "algorithm-classic", "algorithm-joint", "stopping", "concentration"
)
words <- commandArgs(trailingOnly = TRUE)
chosen <- grep(paste(words, collapse = "|"), parts, value = TRUE)
if (length(chosen) == 0) stop("The parts are: ", toString(parts))

in_studies <- function(...) file.path("inst", "studies", paste0(...))
source(in_studies("grids.R"))
source(in_studies("helpers.R"))
workers <- as.integer(Sys.getenv("LITSE_WORKERS", future::availableCores()))
future::plan(future::multisession, workers = workers)

for (part in chosen) {
  started <- Sys.time()
  method <- sub(".*-", "", part)
  summary <- withCallingHandlers(
    source(in_studies(sub("-.*", "", part), ".R"))$value,
    litse_warning_study = function(failure) stop(conditionMessage(failure), call. = FALSE)
  )
  saveRDS(summary, in_studies(part, ".rds"), compress = "xz")
  message(part, ": ", format(round(Sys.time() - started)))
}
