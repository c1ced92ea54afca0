#' A fit in one row, and its parameters
#'
#' @param x,object A fit from [litse_fit()] or [predict()][predict.litse_fit].
#' @param ... Not used.
#' @return `glance()` gives a tibble of one row:
#'   * `method`
#'   * `samples`, `loci`: the numbers given
#'   * `haplotypes`: the number in [litse_frequencies()]
#'   * `mean_moi`: the posterior mean over the fitted samples
#'   * `unseen`: the share of the population's parasites whose strain is not in
#'     [litse_frequencies()]. Only the joint method estimates it.
#'   * `logLik`, `iterations`
#'   * `converged`: for the joint method, whether the samples' strains and the log-likelihood have
#'     stopped changing
#'
#'   `coef()` gives the dissertation's parameters as a list of named vectors: `p`, the population's
#'   share of each MOI; `pi`, the haplotypes' frequencies; `c`, each locus's concentration.
#'
#'   `logLik()` gives the last iteration's log-likelihood, with the number of free values in
#'   `coef()` as its `df`. Each method has its own model, so do not compare it between methods.
#' @export
#' @examples
#' fit <- litse_fit(litse_example()$obs, control = litse_control(threads = 2))
#' glance(fit)
#' coef(fit)$p
#' logLik(fit)
glance.litse_fit <- function(x, ...) {
  check_fit(x)
  frequencies <- x$frequencies$estimates$frequency
  total <- sum(x$moi$probability)
  new_table(
    method = x$method,
    samples = length(x$samples),
    loci = length(x$panel$loci),
    haplotypes = length(frequencies),
    mean_moi = if (total > 0) sum(x$moi$moi * x$moi$probability) / total else NA_real_,
    unseen = if (length(x$population$prior) > 0) max(0, 1 - sum(frequencies)) else NA_real_,
    logLik = last_estimate(x, "log_likelihood"),
    iterations = length(x$trace$log_likelihood),
    converged = x$converged
  )
}

#' @importFrom generics glance
#' @export
generics::glance

#' @rdname glance.litse_fit
#' @importFrom stats coef
#' @export
coef.litse_fit <- function(object, ...) {
  check_fit(object)
  p <- last_estimate(object, "p")
  frequencies <- object$frequencies
  list(
    p = stats::setNames(p, seq_along(p)),
    pi = stats::setNames(frequencies$estimates$frequency, object$haplotypes[frequencies$haplotype]),
    c = stats::setNames(last_concentrations(object), object$panel$loci)
  )
}

#' @rdname glance.litse_fit
#' @importFrom stats logLik
#' @export
logLik.litse_fit <- function(object, ...) {
  estimates <- coef(object)
  free <- function(shares) max(0, sum(shares > 0, na.rm = TRUE) - 1)
  structure(
    last_estimate(object, "log_likelihood"),
    df = free(estimates$p) + free(estimates$pi) + sum(!is.na(estimates$c)),
    nobs = sum(object$solutions$rank == 1L),
    class = "logLik"
  )
}
