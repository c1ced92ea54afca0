# Times the classic search on the grid of the dissertation's Table 3.4: 1,024 trials, 12,800 samples
# and up to 38,400 trees. The figures stand beside those of its Tables 3.5 and 3.6.
#
# Usage: Rscript dev/bench-classic.R [FRACTION] [THREADS]
#
# FRACTION runs that share of the trials, chosen at random. A tree's time is wall time, so use an
# idle machine. There are fewer trees than in print because the search stops at an MOI that has no
# valid solution.

library(litse)
dev <- new.env()
source("dev/helpers.R", dev)

args <- as.numeric(commandArgs(trailingOnly = TRUE))
fraction <- c(args, 1)[[1]]
threads <- c(args[-1], 2)[[1]]

set.seed(1)
grid <- expand.grid(
  n_loci = c(10, 15, 20, 30), n_samples = c(5, 10, 15, 20), mfl = c(3, 5, 10, 15),
  smnc = c(5, 10, 15, 20), instance = 1:4
)
grid <- grid[sample(nrow(grid), ceiling(fraction * nrow(grid))), ]

simulate_trial <- function(n_samples, n_loci) {
  assay <- litse_assay(concentration = 200)
  litse_simulate(n_samples, n_loci, n_alleles = 6, n_strains = 10, moi = 1:4, assay = assay)
}

search_trial <- function(trial, mfl, smnc) {
  control <- litse_control(threads, progress = FALSE, smnc = smnc, hmnc = 50, mfl = mfl, mer = Inf)
  litse_search(trial$loci, trial$obs, control)
}

trials <- Map(simulate_trial, grid$n_samples, grid$n_loci)
time <- system.time(searches <- Map(search_trial, trials, grid$mfl, grid$smnc))
trees <- vctrs::vec_rbind(!!!searches)

times <- 1000 * stats::quantile(trees$seconds, c(0.5, 0.9, 1), names = FALSE)
figures <- data.frame(
  row.names = c("median tree, ms", "90th percentile, ms", "slowest, ms", "nodes a tree", "leaves"),
  litse = c(times, mean(trees$nodes), mean(trees$leaves)),
  printed = c(175, 12506.6, 1420742, 19621, 4671339 / 38400)
)
figures$ratio <- figures$printed / figures$litse
print(format(signif(figures, 3), big.mark = ",", scientific = FALSE, drop0trailing = TRUE))

cat("\nMean milliseconds a tree, by the most alleles at a locus and the MOI attempted:\n")
print(round(1000 * tapply(trees$seconds, trees[c("most_alleles", "moi")], mean), 2), na.print = "")
cat(sprintf(
  "\n%d trials and %d trees on %d threads: %.1f s, %.1f s of CPU, at most %.0f MB\n",
  nrow(grid), nrow(trees), threads, time[["elapsed"]], sum(time[c("user.self", "sys.self")]),
  dev$peak_memory()
))
