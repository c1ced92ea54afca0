measures <- c("recall", "precision", "proportional_recall", "proportional_precision")

# Each sample's true MOI and least proportion, its most alleles at a locus, and its share of gaps.
describe_samples <- function(truth) {
  alleles <- table(truth$obs$sample, truth$obs$locus)
  tibble(
    sample = rownames(alleles),
    true_moi = as.vector(table(truth$composition$sample)),
    faintest = as.vector(tapply(truth$composition$proportion, truth$composition$sample, min)),
    longest = unname(apply(alleles, 1, max)),
    blank = unname(1 - rowSums(alleles > 0) / n_distinct(truth$loci$locus))
  )
}

# A trial returns several tables as one row of list columns. `unpack()` stacks one of them over all
# trials, beside the trials' settings.
pack <- function(...) {
  as_tibble(lapply(list(...), list))
}
unpack <- function(study, name) {
  settings <- study[seq_len(match("replicate", names(study)) - 1)]
  bind_cols(vctrs::vec_rep_each(settings, sapply(study[[name]], NROW)), bind_rows(study[[name]]))
}

# What a box plot needs of `x`, in each group.
boxes <- function(data, x, ...) {
  box <- function(x) {
    ends <- quantile(x, c(0.05, 0.25, 0.5, 0.75, 0.95), names = FALSE, na.rm = TRUE)
    names(ends) <- c("ymin", "lower", "middle", "upper", "ymax")
    tibble(!!!signif(ends, 3), mean = signif(mean(x, na.rm = TRUE), 3), n = length(x))
  }
  summarise(group_by(data, ...), box({{ x }}), .groups = "drop")
}

# One row for each of `columns`, as `name` and `value`.
lengthen <- function(data, columns) {
  one <- function(name) bind_cols(select(data, -all_of(columns)), name = name, value = data[[name]])
  mutate(bind_rows(lapply(columns, one)), name = factor(name, columns))
}

# The rows of Tables 3.3, 3.5, 3.8 and 3.14.
count_trees <- function(trees) {
  kept <- filter(trees, verdict == "kept")
  samples <- n_distinct(trees$trial, trees$sample)
  c(
    samples = samples, trees = nrow(kept), trees_per_sample = nrow(kept) / samples,
    solutions = sum(kept$solutions), mean_nodes = mean(kept$nodes),
    leaves = sum(kept$leaves)
  )
}

evenly <- function(data, n) {
  data[unique(round(seq(1, nrow(data), length.out = n))), ]
}
