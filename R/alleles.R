#' The frequency and bias of each allele
#'
#' @inheritParams litse_calls
#' @return A tibble with one row for each allele of the panel:
#'   * `locus`, `allele`
#'   * `frequency`: the share of the population's parasites that have it, averaged over the
#'     posterior. It includes imputed alleles. For an estimate and interval from the samples that
#'     were read, use [litse_frequencies()] with one locus as `loci`.
#'   * `bias`: how strongly it amplifies, relative to the other alleles of its locus; 1 is even.
#'     `NA` where it is not estimated.
#' @family tables
#' @export
#' @examples
#' fit <- litse_fit(litse_example()$obs, control = litse_control(threads = 2))
#' litse_alleles(fit)
litse_alleles <- function(fit) {
  check_fit(fit)
  panel <- fit$panel
  # Without a reading, a locus's alleles are only guesses.
  unknown <- fit$samples_read[panel$locus] == 0 | length(fit$solutions$sample) == 0
  new_table(
    locus = panel$loci[panel$locus],
    allele = panel$alleles,
    frequency = replace(fit$allele_frequencies, unknown, NA),
    bias = fit$bias[seq_along(panel$alleles)]
  )
}
