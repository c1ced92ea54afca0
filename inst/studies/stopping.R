# The trials of Table 3.13 that have 20 samples, for the probabilities after one iteration,
# and for the iteration at which the relative change in Q falls below qvd.
one_trial <- function(truth, method, control) {
  fit_with <- function(mi) {
    litse_fit(truth$loci, truth$obs, "classic", control = modifyList(control, list(mi = mi)))
  }
  q <- filter(litse_trace(fit_with(30)), parameter == "q")$value
  relative <- match(TRUE, abs(diff(q) / q[-1]) < control$qvd, nomatch = length(q) - 1) + 1
  mutate(distinct(litse_solutions(fit_with(1)), sample, rank, probability), iterations = relative)
}
study <- litse_study(filter(table_3_13, n_samples == 20), max_solutions = Inf, run = one_trial)

probs <- c(0.2, 0.5, 0.75, 0.9, 0.95, 0.99, 1)
list(
  iterations = distinct(study, trial, iterations)$iterations,
  quantiles = quantile(study$probability, probs)
)
