#' How each locus fared
#'
#' @inheritParams litse_calls
#' @return A tibble with one row for each locus:
#'   * `locus`
#'   * `concentration`: the precision of its proportions, the dissertation's c. `NA` where it cannot
#'     be estimated.
#'   * `samples_read`
#'   * `false_rate`: the expected number of false alleles in one reading. Only the joint method
#'     estimates it.
#' @family tables
#' @export
#' @examples
#' fit <- litse_fit(litse_example()$obs, control = litse_control(threads = 2))
#' litse_loci(fit)
litse_loci <- function(fit) {
  check_fit(fit)
  loci <- fit$panel$loci
  judged <- which(!is.na(fit$false_chances))
  locus <- fit$panel$locus[fit$rows$slot[judged]]
  false_alleles <- sum_at(fit$false_chances[judged], locus, length(loci))
  new_table(
    locus = loci,
    concentration = last_concentrations(fit),
    samples_read = fit$samples_read,
    false_rate = ifelse(seq_along(loci) %in% locus, false_alleles / fit$samples_read, NA_real_)
  )
}
