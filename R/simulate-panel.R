# A simulation's panel is a list of `loci` (grouped by locus), `allele_counts`, `allele_weights`,
# `lengths`, and any given `strains` as allele numbers, one column a strain.

ladder_panel <- function(n_loci, n_alleles, call = rlang::caller_env()) {
  n_loci <- in_range(n_loci, 1, 1e5, whole = TRUE, call = call)
  counts <- in_range(n_alleles, 1, 1e4, whole = TRUE, scalar = FALSE, call = call)
  if (!length(counts) %in% c(1, n_loci)) {
    abort_litse("{.arg n_alleles} must be one value, or {n_loci}.", "argument", call = call)
  }
  counts <- rep_len(counts, n_loci)
  check_simulation_size(sum(counts), call)
  lengths <- sequence(counts, from = 100L, by = 3L)
  loci <- tibble::tibble(locus = rep(numbered("L", n_loci), counts), allele = as.character(lengths))
  list(loci = loci, allele_counts = counts, allele_weights = double(), lengths = as.double(lengths))
}

own_panel <- function(loci, strains, call = rlang::caller_env()) {
  if (!is.null(strains)) {
    strains <- label_columns(strains, c("strain", "locus", "allele"), gaps = "allele", call = call)
  }
  if (is.null(loci)) {
    loci <- vctrs::vec_unique(strains[!is.na(strains$allele), c("locus", "allele")])
  }
  panel <- label_columns(loci, c("locus", "allele"), call = call)
  refuse_rows(
    panel, duplicated_rows(panel),
    "{.arg loci} lists allele {.val {row$allele}} of locus {.val {row$locus}} twice.", call
  )
  weights <- double()
  locus <- vctrs::vec_group_id(panel$locus)
  if ("frequency" %in% names(loci)) {
    weights <- in_range(loci$frequency, 0, 1e12, scalar = FALSE, call = call)
    refuse_rows(
      panel, !locus %in% locus[weights > 0],
      "Locus {.val {row$locus}} has no allele with a frequency above 0.", call
    )
    weights <- weights[order(locus)]
  }
  panel <- panel[order(locus), ]
  list(
    loci = panel, allele_counts = tabulate(locus), allele_weights = weights,
    lengths = suppressWarnings(as.double(panel$allele)),
    strains = if (!is.null(strains)) allele_numbers(strains, panel, call)
  )
}

# Each strain's alleles by their place in their locus, one column a strain. Gaps are NA.
allele_numbers <- function(strains, panel, call) {
  loci <- unique(panel$locus)
  labels <- unique(strains$strain)
  strains <- vctrs::vec_unique(strains[!is.na(strains$allele), ])
  slot <- vctrs::vec_match(strains[c("locus", "allele")], panel)
  refuse_rows(
    strains, is.na(slot),
    "Allele {.val {row$allele}} of strain {.val {row$strain}} is not among those of locus
     {.val {row$locus}} in {.arg loci}.", call
  )
  refuse_rows(
    strains, duplicated_rows(strains[c("strain", "locus")]),
    "Strain {.val {row$strain}} has two alleles at locus {.val {row$locus}}.", call
  )
  check_simulation_size(as.double(length(loci)) * length(labels), call)
  numbers <- matrix(NA_integer_, length(loci), length(labels), dimnames = list(NULL, labels))
  cells <- cbind(match(strains$locus, loci), match(strains$strain, labels))
  numbers[cells] <- slot - match(strains$locus, panel$locus) + 1L
  refuse_rows(
    tibble::tibble(strain = labels), duplicated_rows(t(numbers)) & !is.na(colSums(numbers)),
    "Strain {.val {row$strain}} is the same as an earlier strain at every locus.", call
  )
  numbers
}

# The named columns of a data frame, as text. Only those in `gaps` may hold NA.
label_columns <- function(x, columns, gaps = NULL,
                          arg = rlang::caller_arg(x), call = rlang::caller_env()) {
  if (!is.data.frame(x) || nrow(x) == 0 || !all(columns %in% names(x))) {
    message <- "{.arg {arg}} must be a data frame with rows, and the columns {.field {columns}}."
    abort_litse(message, "input", call = call)
  }
  labels <- tibble::as_tibble(lapply(as.list(x)[columns], as.character))
  for (column in setdiff(columns, gaps)) {
    if (anyNA(labels[[column]])) {
      abort_litse("Column {.field {column}} of {.arg {arg}} has gaps.", "input", call = call)
    }
  }
  labels
}

duplicated_rows <- function(x) {
  vctrs::vec_duplicate_id(x) != seq_len(nrow(x))
}

# Raises `message`, in which `row` is the first row of `table` that is `bad`, if there is one.
refuse_rows <- function(table, bad, message, call) {
  if (any(bad)) {
    abort_litse(message, "input", call = call, env = rlang::env(row = table[which(bad)[1], ]))
  }
}
