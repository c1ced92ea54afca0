#' How each sample fared
#'
#' @inheritParams litse_calls
#' @return A tibble with one row for every sample that was given, fitted or not:
#'   * `sample`
#'   * `status`: `"ok"`; `"empty"` if no locus was read; `"too_noisy"` if the readings scatter too
#'     widely to phase the strains; `"too_complex"` if it shows more strains than could be fitted;
#'     `"no_solution"` if the search found none
#'   * `moi`, `probability`: the number of strains in the best solution, and the chance that the
#'     whole solution is right. `NA` without a solution. [litse_moi()] has the chance of each MOI.
#'   * `loci_read`
#'   * `concentration`: the precision of its proportions at a typical locus. A proportion p is read
#'     with a standard deviation of about `sqrt(p * (1 - p) / concentration)`.
#'   * `false_rate`: the expected number of false alleles at a locus
#'   * `floor`: the proportion below which an allele goes unseen
#'
#'   Only the joint method estimates the last three.
#' @family tables
#' @export
#' @examples
#' fit <- litse_fit(litse_example()$obs, control = litse_control(threads = 2))
#' litse_samples(fit)
litse_samples <- function(fit) {
  check_fit(fit)
  # A sample's first solution is its best.
  best <- match(seq_along(fit$samples), fit$solutions$sample)
  quality <- fit$quality
  new_table(
    sample = fit$samples,
    status = quality$status,
    moi = fit$solutions$moi[best],
    probability = fit$solutions$probability[best],
    loci_read = quality$loci_read,
    concentration = quality$concentration,
    false_rate = quality$false_rate,
    floor = quality$floor
  )
}
