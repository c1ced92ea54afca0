#' Estimate an assay's concentration from a control
#'
#' Given repeated readings of one locus of a mixture whose proportions are known, finds the
#' concentration `c` of greatest likelihood (equation 3.6 of the dissertation). That is the
#' `concentration` to give [litse_assay()] when you plan a study.
#'
#' @param observed A matrix or data frame of amounts above 0: one row for each reading, and one
#'   column for each allele. Rows are scaled to sum to 1.
#' @param expected The true proportion of each allele.
#' @param at Concentrations at which to give the log-likelihood, in place of the best one.
#' @return A tibble of `concentration` and `log_likelihood`.
#' @family simulation
#' @export
#' @examples
#' readings <- rbind(c(0.71, 0.29), c(0.78, 0.22), c(0.74, 0.26), c(0.79, 0.21))
#' litse_concentration(readings, expected = c(0.75, 0.25))
#' litse_concentration(readings, expected = c(0.75, 0.25), at = c(50, 100, 200, 400))
litse_concentration <- function(observed, expected, at = NULL) {
  expected <- in_range(expected, 0, 1, scalar = FALSE)
  if (length(expected) < 2 || abs(sum(expected) - 1) > 0.01) {
    abort_litse("{.arg expected} must be two or more proportions that sum to 1.", "argument")
  }
  if (is.data.frame(observed)) observed <- as.matrix(observed)
  shaped <- is.matrix(observed) && nrow(observed) > 0 && ncol(observed) == length(expected)
  if (!shaped || !is.numeric(observed) || !all(is.finite(observed) & observed > 0)) {
    message <- "{.arg observed} must be a matrix of amounts above 0, in {length(expected)} columns."
    abort_litse(message, "argument")
  }
  at <- if (is.null(at)) double() else in_range(at, 0, 1e12, scalar = FALSE)
  readings <- t(observed / rowSums(observed))
  profile <- .Call(wrap__concentration_profile, readings, expected / sum(expected), at)
  tibble::new_tibble(engine_value(profile))
}
