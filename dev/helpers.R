# What the benchmarks and checks share. Each reads this file into an environment named `dev`, so
# run them from the top folder.

# The arguments that are not options.
words <- function() {
  grep("^--", commandArgs(trailingOnly = TRUE), value = TRUE, invert = TRUE)
}

# The number given as --name=N.
option <- function(name, default) {
  given <- grep(paste0("^--", name, "="), commandArgs(trailingOnly = TRUE), value = TRUE)
  if (length(given) > 0) as.numeric(sub(".*=", "", given[[1]])) else default
}

# The folder that holds yardstick/ and data/: the first argument.
shared_folder <- function() {
  folder <- c(words(), "../shared")[[1]]
  if (!dir.exists(file.path(folder, "yardstick"))) stop("name the shared folder", call. = FALSE)
  folder
}

# An environment of the yardstick's functions.
read_yardstick <- function(folder) {
  yardstick <- new.env()
  for (part in c("simulate.R", "score.R", "measure.R")) source(file.path(folder, part), yardstick)
  yardstick
}

# User plus system seconds, child processes' included.
cpu_seconds <- function(code) {
  time <- system.time(code)
  sum(time[c("user.self", "sys.self", "user.child", "sys.child")], na.rm = TRUE)
}

# The CPU seconds of one call of `run`, repeated until the clock can measure it.
cpu_seconds_each <- function(run, at_least = 0.1) {
  repeats <- 1
  while ((seconds <- cpu_seconds(for (i in seq_len(repeats)) run())) < at_least) {
    repeats <- ceiling(1.5 * repeats * at_least / max(seconds, 0.001))
  }
  seconds / repeats
}

# This process's, in megabytes, where the system tells.
peak_memory <- function() {
  status <- if (file.exists("/proc/self/status")) readLines("/proc/self/status")
  c(as.numeric(gsub("\\D", "", grep("^VmHWM", status, value = TRUE))) / 1024, NA)[[1]]
}

# litse_fit(), without its warning about samples' statuses.
fit_quietly <- function(...) {
  suppressWarnings(litse::litse_fit(...), classes = "litse_warning_status")
}

# A microsatellite survey: 2.2 strains a sample, with Zipf frequencies, and a faulty assay.
simulate_survey <- function(n_samples, n_loci = 26, n_strains = 10 + n_samples %/% 5,
                            skew = 0.7) {
  litse::litse_simulate(
    n_samples, n_loci, n_alleles = rep_len(4:16, n_loci), n_strains = n_strains,
    strain_weights = seq_len(n_strains)^-skew, moi = 1:8, moi_weights = stats::dpois(0:7, 1.2),
    assay = litse::litse_assay(missing = 0.05, false_rate = 0.03, floor = 0.02)
  )
}

# Prints a data frame, with each number to three figures.
show <- function(table, row_names = FALSE) {
  figures <- function(x) {
    ifelse(is.na(x), "", trimws(formatC(x, digits = 3, format = "fg", big.mark = ",")))
  }
  is_number <- vapply(table, is.numeric, NA)
  table[is_number] <- lapply(table[is_number], figures)
  print(table, row.names = row_names, width = 120)
}
