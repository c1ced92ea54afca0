# How the time and memory of litse_fit() grow. Use an idle machine: `seconds` is wall time.
#
# Usage: Rscript dev/bench-growth.R [--samples=1000] [--loci=26] [--largest=100000]
#
# Each row has a process of its own. `peak_mb` is that process's, and `fit_mb` what it gained over R
# with the data loaded. A row's ratios are to the row that it names as `against`. The largest survey
# is fitted only on request.

dev <- new.env()
source("dev/helpers.R", dev)
n <- dev$option("samples", 1000)
loci <- dev$option("loci", 26)
largest <- dev$option("largest", NA)

cases <- tibble::tribble(
  ~case,         ~samples, ~loci,     ~strains,    ~threads, ~against,
  "recurring",   n,        loci,      n / 5,       1,        NA,
  "10x samples", 10 * n,   loci,      2 * n,       1,        "recurring",
  "two threads", 10 * n,   loci,      2 * n,       2,        "10x samples",
  "10x loci",    n,        10 * loci, n / 5,       1,        "recurring",
  "new",         n,        loci,      50 * n,      1,        NA,
  "10x new",     10 * n,   loci,      500 * n,     1,        "new",
  "tiny",        20,       26,        10,          2,        NA,
  "largest",     largest,  26,        largest / 5, 2,        NA
)
cases <- cases[!is.na(cases$samples), ]

# Runs in the child, and gives the mean over `surveys`.
measure_fits <- function(surveys, threads, dev) {
  control <- litse::litse_control(threads, progress = FALSE)
  sweeps_of <- function(obs) litse::glance(dev$fit_quietly(obs = obs, control = control))$iterations
  sweeps_of(litse::litse_example()$obs)
  before <- dev$peak_memory()
  time <- system.time(sweeps <- sapply(surveys, sweeps_of)) / length(surveys)
  peak <- dev$peak_memory()
  data.frame(
    sweeps = mean(sweeps), seconds = time[["elapsed"]], cpu = sum(time[c("user.self", "sys.self")]),
    peak_mb = peak, fit_mb = peak - before
  )
}

measure_case <- function(samples, loci, strains, threads) {
  set.seed(1)
  # Where strains outnumber samples they are equally common, so that nearly all are seen once.
  skew <- if (strains > samples) 0 else 0.7
  # A small survey's time turns on its few most complex samples, so several are drawn.
  surveys <- lapply(seq_len(if (samples < 100) 50 else 1), function(i) {
    dev$simulate_survey(samples, loci, round(strains), skew)$obs
  })
  callr::r(measure_fits, list(surveys, threads, dev))
}

figures <- do.call(rbind, with(cases, Map(measure_case, samples, loci, strains, threads)))
against <- figures[match(cases$against, cases$case), ]
dev$show(data.frame(
  cases[c("case", "samples", "loci", "threads")], figures,
  against = ifelse(is.na(cases$against), "", cases$against),
  time_ratio = figures$seconds / against$seconds, fit_mb_ratio = figures$fit_mb / against$fit_mb
))
