# The speed of the infinite-sites methods, through the installed package.
#
#   Rscript dev/bench-ism.R [folder]
#
# The folder holds ward.dat, k550.dat, sim100_30.dat, sim200_50.dat and exact.csv. Without it, only
# the report's data and simulated stars are timed. Speeds are per second of CPU time, on one thread.

library(litse)
dev <- new.env()
source("dev/helpers.R", dev)

set.seed(1)
folder <- c(commandArgs(TRUE), "../shared/data/infinite-sites")[1]
read_data <- function(name) ism_read(file.path(folder, paste0(name, ".dat")))

# Whole calls, with their tuning and their caches starting empty.
time_sampler <- function(label, data, theta, method, block_size = 4, n_draws = 1e4, repeats = 1) {
  run <- function(i) ism_likelihood(data, theta, method, n_draws, block_size, threads = 1)
  cpu <- dev$cpu_seconds(runs <- suppressWarnings(do.call(rbind, lapply(seq_len(repeats), run))))
  data.frame(
    data = label, method = if (method == "marginals") paste(method, block_size) else method,
    n_draws = as.integer(n_draws), log_likelihood = runs$log_likelihood[1],
    se = signif(runs$se[1], 2), ess_percent = round(100 * mean(runs$ess) / n_draws, 1),
    effective_per_second = round(sum(runs$ess) / cpu)
  )
}

# Prints runs, with their speed as a ratio to that of the first.
show <- function(title, runs, ratio = TRUE) {
  runs <- do.call(rbind, runs)
  if (ratio) {
    runs$ratio <- round(runs$effective_per_second / runs$effective_per_second[1], 2)
  }
  cat("\n", title, "\n", sep = "")
  print(runs, row.names = FALSE, width = 120)
}

if (dir.exists(folder)) {
  ward <- read_data("ward")
  time <- system.time(ism_likelihood(ward, 4.8, "exact", threads = 2))
  cat(sprintf("Exact ward, two threads: %.2f s, %.2f s of CPU\n", time[3], time[1] + time[2]))
  cat(sprintf("With R itself, at most %.0f MB\n", dev$peak_memory()))

  known <- read.csv(file.path(folder, "exact.csv"))
  errors <- lapply(split(known, known$dataset), function(rows) {
    curve <- ism_likelihood(read_data(rows$dataset[1]), rows$theta, "exact")
    curve$log_likelihood - log(rows$likelihood)
  })
  cat(sprintf("Worst relative error of %d: %.1e\n", nrow(known), max(abs(unlist(errors)))))

  methods <- c("hobolth", "stephens_donnelly", "mean_field")
  show("Ward", lapply(methods, function(m) time_sampler("ward", ward, 4.8, m, n_draws = 2e5)))
  thetas <- c(ward = 4.8, k550 = 5, sim100_30 = 30, sim200_50 = 50)
  show("Mean field", ratio = FALSE, lapply(names(thetas), function(name) {
    time_sampler(name, read_data(name), thetas[[name]], "mean_field", repeats = 3)
  }))
}

b <- ism_read(system.file("extdata", "infinite-sites", "B.dat", package = "litse"))
for (n_draws in c(1e4, 1e5)) {
  show("The report's data", Map(
    function(method, size) time_sampler("B", b, 4, method, size, n_draws, repeats = 4e5 / n_draws),
    c("hobolth", "stephens_donnelly", rep("marginals", 3), "mean_field"), c(1, 1, 2, 3, 4, 1)
  ))
}

show("Stars of unlike tips", ratio = FALSE, lapply(c(20, 60, 200), function(tips) {
  sites <- 1 + rgeom(tips, 0.5)
  star <- ism_data(rbind(0, diag(tips)[, rep(seq_len(tips), sites)]), c(tips, 1 + rgeom(tips, 0.6)))
  time_sampler(paste(tips, "tips"), star, tips / 2, "mean_field", n_draws = 2000)
}))
