#' Score a fit against known truth
#'
#' Gives the accuracy measures of sections 3.2.4.3 and 3.3.5.2 of the dissertation.
#'
#' @details
#' A solution is `correct` if it has exactly the true haplotypes, whatever their proportions.
#' `recall` is the share of true haplotypes that it has, and `precision` the share of its haplotypes
#' that are true. Their proportional forms give each haplotype credit for the share of loci at which
#' it agrees with the nearest haplotype on the other side. Every locus that is known in the true
#' strain counts, whether or not the sample was read there.
#'
#' Only listed solutions can be found correct: see `max_solutions` in [litse_control()].
#'
#' @param fit A fit from [litse_fit()]. To score an answer from elsewhere, give a list of `strains`
#'   and `composition`, shaped as in `truth`.
#' @param truth A result of [litse_simulate()] or [litse_example()]. For your own mixtures, a list
#'   of `strains` (`strain`, `locus`, `allele`) and `composition` (`sample`, `strain`).
#' @param by What a row of the result is.
#' @return A tibble, with one row for each:
#' * `"sample"` of the truth: `sample`, `true_moi`; the best solution's `moi`, `probability`,
#'   `correct`, `recall`, `precision`, `proportional_recall` and `proportional_precision`; and
#'   `correct_rank` and `correct_probability`, which are `NA` if no solution is correct. A sample
#'   with no solution is not correct, and scores 0.
#' * `"solution"` of those samples: `sample`, `rank`, `moi`, `probability` and the same measures.
#' * `"parameter"` (p, pi and c): `parameter`, the `l2` distance from the truth (equation 3.5) and,
#'   for p and pi, the `renkonen` similarity (equation 3.7). Loci with no estimate of c are left
#'   out.
#' * `"iteration"` and parameter of [litse_trace()]: `iteration`, and the same.
#' @family simulation
#' @export
#' @examples
#' example <- litse_example()
#' fit <- litse_fit(example$loci, example$obs, control = litse_control(threads = 2))
#'
#' scores <- litse_score(fit, example)
#' scores
#' mean(scores$correct)
#'
#' litse_score(fit, example, by = "parameter")
litse_score <- function(fit, truth, by = c("sample", "solution", "parameter", "iteration")) {
  by <- check_choice(by, c("sample", "solution", "parameter", "iteration"))
  known <- read_mixtures(truth, "truth")
  if (by %in% c("parameter", "iteration")) {
    return(score_parameters(fit, truth, known, by))
  }
  answer <- if (inherits(fit, "litse_fit")) {
    list(haplotypes = litse_haplotypes(fit), solutions = litse_solutions(fit))
  } else {
    read_mixtures(fit, "fit")
  }
  samples <- if (inherits(fit, "litse_fit")) litse_samples(fit) else answer$solutions
  if (!any(samples$sample %in% known$solutions$sample)) {
    abort_litse("{.arg fit} and {.arg truth} have no sample in common.", "input")
  }
  scores <- score_solutions(answer, known)
  if (by == "solution") scores else score_samples(scores, known$solutions$sample)
}

# Puts a list of `strains` and `composition` into the shape of a fit's tables.
read_mixtures <- function(x, arg, call = rlang::caller_env()) {
  if (!is.list(x) || !all(c("strains", "composition") %in% names(x))) {
    abort_litse(
      c(
        "{.arg {arg}} must be {if (arg == 'fit') 'a fit, or ' else ''}a list of {.field strains}
         and {.field composition}.",
        i = "{.fn litse_example} shows their shape."
      ),
      "input",
      call = call
    )
  }
  strains <- label_columns(x$strains, c("strain", "locus", "allele"), "allele", "strains", call)
  held <- label_columns(x$composition, c("sample", "strain"), NULL, "composition", call)
  held <- vctrs::vec_unique(held)
  refuse_rows(
    held, !held$strain %in% strains$strain,
    "Strain {.val {row$strain}} of sample {.val {row$sample}} is not in {.field strains}.", call
  )
  list(
    haplotypes = rlang::set_names(strains, c("haplotype", "locus", "allele")),
    solutions = tibble::tibble(
      sample = held$sample, rank = 1L, probability = NA_real_, haplotype = held$strain
    )
  )
}

# Haplotypes as a matrix, one column each and one row for each locus of `known`. An allele is its
# row among those of `known`, 0 if it is not there, and NA at a gap.
allele_codes <- function(haplotypes, known) {
  alleles <- vctrs::vec_unique(known[c("locus", "allele")])
  loci <- unique(known$locus)
  labels <- unique(haplotypes$haplotype)
  haplotypes <- haplotypes[haplotypes$locus %in% loci & !is.na(haplotypes$allele), ]
  code <- vctrs::vec_match(haplotypes[c("locus", "allele")], alleles)
  codes <- matrix(NA_integer_, length(loci), length(labels), dimnames = list(NULL, labels))
  cells <- cbind(match(haplotypes$locus, loci), match(haplotypes$haplotype, labels))
  codes[cells] <- replace(code, is.na(code), 0L)
  codes
}

score_solutions <- function(answer, known) {
  proposed <- allele_codes(answer$haplotypes, known$haplotypes)
  true <- allele_codes(known$haplotypes, known$haplotypes)
  rows <- answer$solutions[answer$solutions$sample %in% known$solutions$sample, ]
  sets <- vctrs::vec_split(
    match(rows$haplotype, colnames(proposed)), rows[c("sample", "rank", "probability")]
  )
  true_sets <- vctrs::vec_split(
    match(known$solutions$haplotype, colnames(true)), known$solutions$sample
  )
  true_sets <- true_sets$val[match(sets$key$sample, true_sets$key)]
  measures <- engine_value(.Call(wrap__score_solutions, proposed, sets$val, true, true_sets))
  tibble::tibble(
    sets$key[c("sample", "rank")],
    moi = lengths(sets$val), probability = sets$key$probability, !!!measures
  )
}

# `held` has a sample's name once for each of its true strains.
score_samples <- function(scores, held) {
  samples <- unique(held)
  best <- scores[scores$rank == 1, ]
  best <- best[match(samples, best$sample), setdiff(names(best), c("sample", "rank"))]
  best[is.na(best$correct), -(1:2)] <- list(FALSE, 0, 0, 0, 0)
  found <- scores[scores$correct, ]
  found <- found[match(samples, found$sample), ]
  tibble::tibble(
    sample = samples, true_moi = tabulate(match(held, samples)), best,
    correct_rank = found$rank, correct_probability = found$probability
  )
}

score_parameters <- function(fit, truth, known, by, call = rlang::caller_env()) {
  parameters <- truth[["parameters"]]
  if (!inherits(fit, "litse_fit") || is.null(parameters)) {
    message <- "Scoring by {by} needs a fit, and a truth from {.fn litse_simulate}."
    abort_litse(message, "input", call = call)
  }
  if (by == "iteration") {
    trace <- litse_trace(fit)
    trace <- trace[trace$parameter %in% c("p", "pi", "c"), ]
    groups <- vctrs::vec_split(
      rlang::set_names(trace$value, trace$term), trace[c("iteration", "parameter")]
    )
  } else {
    estimates <- stats::coef(fit)
    groups <- list(key = tibble::tibble(parameter = names(estimates)), val = estimates)
  }
  # The true pi goes by the names that the fit gave to the same haplotypes.
  proposed <- allele_codes(litse_haplotypes(fit), known$haplotypes)
  true <- allele_codes(known$haplotypes, known$haplotypes)[, names(parameters$pi), drop = FALSE]
  names(parameters$pi) <- colnames(proposed)[vctrs::vec_match(t(true), t(proposed))]

  scores <- vapply(seq_along(groups$val), function(at) {
    parameter <- groups$key$parameter[at]
    compare_vectors(groups$val[[at]], parameters[[parameter]], proportions = parameter != "c")
  }, double(2))
  tibble::tibble(groups$key, l2 = scores[1, ], renkonen = scores[2, ])
}

# Aligns two vectors by name. Between proportions, an entry that one side lacks is 0.
compare_vectors <- function(estimate, truth, proportions) {
  estimate <- estimate[!is.na(estimate)]
  aligned <- unname(estimate[match(names(truth), names(estimate))])
  absent <- is.na(aligned)
  if (proportions) {
    extra <- estimate[!names(estimate) %in% names(truth)]
    aligned <- c(replace(aligned, absent, 0), extra)
    return(engine_value(.Call(wrap__score_vectors, aligned, c(truth, double(length(extra))))))
  }
  l2 <- engine_value(.Call(wrap__score_vectors, aligned[!absent], truth[!absent]))[1]
  c(if (all(absent)) NA_real_ else l2, NA)
}
