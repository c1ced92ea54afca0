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
