# `method` is "classic", which lists all its solutions here, or "joint", which lists ten.
one_trial <- function(truth, method, control) {
  cpu <- function(code) sum(system.time(code, gcFirst = FALSE)[c("user.self", "sys.self")])
  fit_with <- function(control) litse_fit(truth$loci, truth$obs, method, control = control)
  seconds <- c(all = cpu(fit <- fit_with(control)))
  trees <- NULL
  if (method == "classic") {
    seconds["search"] <- cpu(trees <- litse_search(truth$loci, truth$obs, control = control))
    seconds["no_em"] <- cpu(fit_with(modifyList(control, list(mi = 0))))
  }
  solutions <- litse_score(fit, truth, by = "solution")
  pack(
    fit = tibble(!!!seconds, iterations = glance(fit)$iterations, solutions = nrow(solutions)),
    trees = trees,
    samples = mutate(litse_score(fit, truth), blank = describe_samples(truth)$blank),
    solutions = solutions[c("probability", "correct", measures)],
    errors = litse_score(fit, truth, by = "parameter"),
    paths = if (method == "classic") litse_score(fit, truth, by = "iteration")
  )
}
study <- litse_study(
  table_3_13,
  method = method, max_solutions = if (method == "classic") Inf else 10, threads = 1,
  run = one_trial
)
samples <- unpack(study, "samples")
solutions <- unpack(study, "solutions")

# The L2 error of c grows with c and the number of loci, so it is put on a common scale.
rescale <- function(errors) {
  mutate(errors, l2 = l2 / ifelse(parameter == "c", concentration * sqrt(n_loci), 1))
}
errors <- rescale(unpack(study, "errors"))
by_size <- function(errors, ...) {
  bind_rows(
    samples = boxes(errors, l2, parameter, ..., size = n_samples),
    strains = boxes(errors, l2, parameter, ..., size = n_strains),
    .id = "by"
  )
}
# A trial that has stopped keeps its last error.
carry_on <- function(paths) {
  slice(group_by(paths, trial, parameter), pmin(1:15, n())) |> mutate(iteration = 1:15)
}

list(
  fits = select(unpack(study, "fit"), -n_alleles, -n_strains, -(mfl:qvd)),
  counts = if (method == "classic") count_trees(unpack(study, "trees")),
  outcomes = count(
    samples, concentration, missing, blank = round(20 * blank + 1e-9) / 20, gaps = blank > 0,
    correct, included = !is.na(correct_rank), right_moi = coalesce(moi == true_moi, FALSE)
  ),
  quantiles = quantile(solutions$probability, c(0.2, 0.5, 0.75, 0.9, 0.95, 0.99, 1)),
  calibration = solutions |>
    group_by(concentration, missing, bin = pmin(floor(10 * probability), 9)) |>
    summarise(across(c(probability, correct, all_of(measures)), mean), n = n(), .groups = "drop"),
  errors = by_size(errors),
  errors_of_c = boxes(filter(errors, parameter == "c"), l2, concentration),
  renkonen = boxes(filter(errors, parameter != "c"), renkonen, parameter, n_samples),
  paths = if (method == "classic") by_size(carry_on(rescale(unpack(study, "paths"))), iteration)
)
