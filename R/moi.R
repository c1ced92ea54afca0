#' Each sample's multiplicity of infection
#'
#' The posterior of the number of strains in each sample. For the population's distribution, see
#' [coef()][coef.litse_fit].
#'
#' @inheritParams litse_calls
#' @return A tibble of `sample`, `moi` and `probability`, with one row for each MOI that a fitted
#'   sample may have.
#' @family tables
#' @export
#' @examples
#' fit <- litse_fit(litse_example()$obs, control = litse_control(threads = 2))
#' litse_moi(fit)
#'
#' # Each sample's expected MOI, to compare between groups.
#' aggregate(cbind(moi = moi * probability) ~ sample, litse_moi(fit), sum)
litse_moi <- function(fit) {
  check_fit(fit)
  moi <- fit$moi
  new_table(sample = fit$samples[moi$sample], moi = moi$moi, probability = moi$probability)
}
