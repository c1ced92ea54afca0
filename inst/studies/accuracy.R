study <- litse_study(table_3_7, run = function(truth, method, control) {
  samples <- describe_samples(truth)
  search <- litse_score_search(truth, control)
  solutions <- search$solutions
  told <- solutions[solutions$moi == samples$true_moi[match(solutions$sample, samples$sample)], ]
  pack(
    samples = samples,
    trees = litse_search(truth$loci, truth$obs, control = control),
    errors = solutions[seq(1, nrow(solutions), by = 10), "error"],
    told = told,
    paths = semi_join(search$paths, told[told$correct, ], by = c("sample", "moi", "rank"))
  )
})
key <- c("trial", "sample")
samples <- unpack(study, "samples")
trees <- left_join(unpack(study, "trees"), samples[c(key, "true_moi")], by = key)
errors <- unpack(study, "errors")
told <- mutate(unpack(study, "told"), bin = pmin(rank, 5L))
paths <- unpack(study, "paths")

# With mer = Inf every MOI is on record, so any other mer can be replayed (Example 3.1).
kept <- trees |>
  filter(verdict == "kept") |>
  group_by(concentration, true_moi, trial, sample) |>
  mutate(worst_ratio = cummax(coalesce(error / lag(error), 0)))
replay <- function(limit) {
  summarise(kept, stop = max(moi[worst_ratio <= limit]), .groups = "drop") |>
    group_by(concentration, true_moi) |>
    summarise(mer = limit, right = mean(stop == true_moi), n = n(), .groups = "drop")
}

list(
  counts = count_trees(trees),
  moi = count(samples, true_moi, longest),
  verdicts = count(trees, concentration, true_moi, side = sign(moi - true_moi), verdict),
  least_errors = boxes(kept, error, concentration, true_moi, moi),
  mer = bind_rows(lapply(c(0.01, 0.05, 1:10 / 10), replay)),
  error_quantiles = quantile(errors$error, 0:5 / 5),
  errors = count(errors, concentration, error = 10^(round(4 * log10(pmax(error, 1e-12))) / 4)),
  ranks = told |>
    select(concentration, smnc, bin, all_of(measures)) |>
    lengthen(measures) |>
    count(concentration, smnc, bin, name, value = floor(20 * value + 1e-9) / 20),
  path_ranks = count(paths, concentration, n_loci, level, node_rank = pmin(node_rank, 5L)),
  unique_paths = paths |>
    group_by(n_loci, trial, sample) |>
    summarise(path = paste(node_rank, collapse = " "), .groups = "drop") |>
    count(n_loci, path, sort = TRUE) |>
    group_by(n_loci) |>
    mutate(unique = n()) |>
    slice_head(n = 8),
  samples = transmute(samples, trial, true_moi, longest, faint = faintest < 0.001),
  answers = samples[key] |>
    left_join(told[told$rank == 1, c(key, "correct", measures)], by = key) |>
    left_join(rename(told[told$correct, c(key, "rank")], correct_rank = rank), by = key) |>
    select(-all_of(key))
)
