# Tests litse on field data, which have no truth, with default settings and no filtering.
#
# Usage: Rscript dev/check-field.R [SHARED_DIR] [--samples=N] [--seed=N]
#
# Hidden loci. A tenth of the readings are hidden, and each imputed allele's `stated` probability is
# compared with whether it was `found` among the hidden alleles. Two things blur this. A mixture
# shows several alleles, so a wrong one may be found: samples of MOI 1 are the stricter test. And a
# right allele may have been lost from the reading: `ceiling` is the share found when the fit is
# shown those readings.
#
# Halves. Two random halves of the loci are fitted apart, and should tell the same story.

library(litse)
dev <- new.env()
source("dev/helpers.R", dev)

files <- c(
  tessema = "tessema-field.tsv.gz", mad4hatter = "mad4hatter-field.txt.gz",
  namibia = "namibia-microsatellites.xlsx"
)

some_of <- function(values, n) sample(values, min(n, length(values)))

check_whole <- function(fit, time) {
  samples <- litse_samples(fit)
  statuses <- c("ok", "empty", "too_noisy", "too_complex", "no_solution")
  c(
    unlist(glance(fit)[c("samples", "loci", "mean_moi", "iterations", "converged")]),
    seconds = time[["elapsed"]], cpu_seconds = sum(time[c("user.self", "sys.self")]),
    peak_mb_so_far = dev$peak_memory(), table(factor(samples$status, statuses))
  )
}

check_hidden <- function(obs, whole) {
  reading <- c("sample", "locus")
  readings <- vctrs::vec_unique(obs[!is.na(obs$allele), reading])
  hidden <- readings[sample(nrow(readings), nrow(readings) / 10), ]
  is_hidden <- function(table) vctrs::vec_in(table[reading], hidden)
  calls_at_hidden <- function(fit) {
    calls <- litse_calls(fit)
    calls <- calls[is_hidden(calls), ]
    calls$found <- vctrs::vec_in(calls[c(reading, "allele")], obs[c(reading, "allele")])
    calls
  }
  fit <- dev$fit_quietly(obs = obs[!is_hidden(obs), ])
  imputed <- calls_at_hidden(fit)
  shown <- calls_at_hidden(whole)
  compare <- function(samples) {
    calls <- imputed[imputed$sample %in% samples, ]
    sure <- calls$probability >= 0.9
    c(
      alleles = nrow(calls), stated = mean(calls$probability), found = mean(calls$found),
      ece = yardstick$calibration_error(calls$probability, calls$found), sure_share = mean(sure),
      sure_stated = mean(calls$probability[sure]), sure_found = mean(calls$found[sure]),
      ceiling = mean(shown$found[shown$sample %in% samples])
    )
  }
  samples <- litse_samples(fit)
  c(all = compare(samples$sample), moi_1 = compare(samples$sample[samples$moi %in% 1]))
}

# Each sample's MOI, and the proportion of its major strain.
major_strains <- function(obs) {
  solutions <- litse_solutions(dev$fit_quietly(obs = obs))
  best <- solutions[solutions$rank == 1, c("sample", "moi", "proportion")]
  best <- best[order(-best$proportion), ]
  best[!duplicated(best$sample), ]
}

check_halves <- function(obs) {
  loci <- unique(obs$locus)
  halves <- lapply(split(obs, obs$locus %in% some_of(loci, length(loci) / 2)), major_strains)
  both <- merge(halves[[1]], halves[[2]], by = "sample")
  mixed <- both[both$moi.x > 1 | both$moi.y > 1, ]
  gap <- abs(mixed$proportion.x - mixed$proportion.y)
  c(
    same_moi = mean(both$moi.x == both$moi.y),
    moi_within_1 = mean(abs(both$moi.x - both$moi.y) <= 1),
    mean_moi = mean(c(both$moi.x, both$moi.y)), mixed_samples = nrow(mixed),
    major_gap_median = stats::median(gap), major_within_0.1 = mean(gap <= 0.1)
  )
}

check_file <- function(file) {
  set.seed(dev$option("seed", 1))
  obs <- suppressMessages(litse_read(file.path(shared, "data", "formats", file)))
  obs <- obs[obs$sample %in% some_of(unique(obs$sample), dev$option("samples", Inf)), ]
  time <- system.time(fit <- dev$fit_quietly(obs = obs))
  # A row of no reads does not show its allele.
  if ("reads" %in% names(obs)) obs <- obs[which(obs$reads > 0), ]
  c(check_whole(fit, time), hidden = check_hidden(obs, fit), halves = check_halves(obs))
}

shared <- dev$shared_folder()
yardstick <- dev$read_yardstick(file.path(shared, "yardstick"))
dev$show(as.data.frame(sapply(files, check_file)), row_names = TRUE)
