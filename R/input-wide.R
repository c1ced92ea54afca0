# A wide table has no column of labels. A long one with a column amiss has some.
is_wide <- function(obs) {
  is_number <- function(x) is.numeric(x) || (is.logical(x) && all(is.na(x)))
  numeric <- if (is.matrix(obs)) is_number(obs) else all(vapply(obs, is_number, TRUE))
  numeric && !any(key_roles[name_key(colnames(obs))] %in% label_roles)
}

# The dissertation's form (5.1.1): one row for each row of `loci`, one column for each sample.
wide_obs <- function(obs, loci, call) {
  check_wide(obs, loci, call)
  samples <- wide_samples(obs, call)
  values <- as.double(unlist(obs, use.names = FALSE))
  kept <- which(values != 0)
  row <- (kept - 1) %% nrow(obs) + 1
  rows <- vctrs::new_data_frame(list(
    sample = samples[(kept - 1) %/% nrow(obs) + 1],
    locus = loci$locus[row], allele = loci$allele[row], value = values[kept]
  ))
  if (any(rows$value < 0)) {
    abort_value(rows[which.min(rows$value), ], call)
  }
  list(measure = "proportion", samples = samples, rows = rows)
}

check_wide <- function(obs, loci, call) {
  problem <- if (is.null(loci)) {
    c(
      "{.arg obs} is wide, all numbers, so {.arg loci} must say what its rows are.",
      i = "Give {.arg loci}, or a long {.arg obs} with {.field {label_roles}}."
    )
  } else if (nrow(obs) != nrow(loci)) {
    c(
      "A wide {.arg obs} needs one row for each row of {.arg loci}.",
      x = "{.arg obs} has {nrow(obs)} row{?s}, and {.arg loci} has {nrow(loci)}.",
      i = if (ncol(obs) == nrow(loci)) {
        "Samples go in columns: transpose it with {.fn t}."
      } else {
        "Check that no row of data was read as a header."
      }
    )
  } else if (is.data.frame(obs) && any(lengths(obs) != nrow(obs))) {
    c("A column of {.arg obs} is itself a matrix.", i = "Give one plain column for each sample.")
  } else if (vctrs::vec_duplicate_any(loci)) {
    again <- loci[vctrs::vec_duplicate_detect(loci), ] # nolint: object_usage_linter.
    c(
      "{.arg loci} lists allele {.val {again$allele[1]}} of locus {.val {again$locus[1]}} twice.",
      i = "Give each allele of a locus its own name."
    )
  }
  if (!is.null(problem)) {
    abort_litse(problem, "wide", call = call)
  }
  check_size(ncol(obs), length(unique(loci$locus)), call)
}

wide_samples <- function(obs, call) {
  samples <- as_labels(colnames(obs) %||% paste0("S", seq_len(ncol(obs))), "sample", call)
  at <- which(is.na(samples) | duplicated(samples))[1]
  if (!is.na(at)) {
    abort_litse(
      c(
        "Column {at} of {.arg obs} has no name of its own: {.val {samples[at]}}.",
        i = "Give each sample's column a different name."
      ),
      "labels",
      call = call
    )
  }
  samples
}
