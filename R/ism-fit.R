#' Estimate theta under the infinite-sites model
#'
#' Finds the mutation rate with the highest likelihood, and its likelihood interval: the values
#' whose log-likelihood is within `qchisq(level, 1) / 2` of the highest.
#'
#' The likelihood is computed at points across its peak, as by [ism_likelihood()], and read from a
#' smooth curve through them. A sampler makes about 15 runs of `n_draws`. If the weights of any
#' collapse, there is a warning, and no interval.
#'
#' @inheritParams ism_likelihood
#' @param method How to compute the likelihood; see [ism_likelihood()].
#' @param level The confidence level of the interval.
#' @return An `ism_fit`, which [autoplot()][autoplot.ism_fit] draws.
#'   * `tidy()` has one row: `term`, `estimate`, `conf.low`, `conf.high`.
#'   * `glance()` has one row: `method`, `sequences`, `sites`, `logLik` at the estimate, its
#'     standard error `se`, and the smallest `ess` of any run.
#'   * `$curve` is a tibble of `theta`, `log_likelihood` and `se` across the peak.
#' @family infinite sites
#' @export
#' @examples
#' b <- ism_read(system.file("extdata", "infinite-sites", "B.dat", package = "litse"))
#' fit <- ism_fit(b, threads = 2)
#' fit
#' tidy(fit)
ism_fit <- function(data, method = "auto", n_draws = 10000, block_size = 4, level = 0.95,
                    threads = NULL, progress = NULL) {
  check_ism_data(data)
  check_number(level, 0.01, 0.9999)
  settings <- ism_settings(method, n_draws, block_size, progress)
  fit <- engine_wait(
    .Call(wrap__ism_fit_start, data$sites, data$counts, level, settings, choose_threads(threads)),
    choose_progress(progress)
  )
  check_ism_result(fit, data, settings)
  fit$curve <- tibble::as_tibble(fit$curve)
  if (!all(is.finite(fit$curve$se))) {
    warn_collapsed(fit$method)
    fit$interval[] <- NA
    fit$curve$se <- fit$se <- Inf
  }
  structure(c(fit, list(level = level, data = data)), class = "ism_fit")
}

#' @export
print.ism_fit <- function(x, ...) {
  shown <- signif(c(x$estimate, x$interval), if (x$method == "exact") 4 else 3)
  interval <- if (anyNA(x$interval)) {
    "not to be trusted: the sampler's weights collapsed"
  } else {
    paste0(100 * x$level, "% likelihood interval ", shown[2], " to ", shown[3])
  }
  how <- if (x$method == "exact") {
    "exact"
  } else {
    sprintf("%s, standard error %.2g, ESS at least %s", x$method, x$se, big(floor(x$ess)))
  }
  cat(
    paste("<ism_fit>", describe_ism_data(x$data)),
    paste0("theta: ", shown[1], " (", interval, ")"),
    sprintf("log-likelihood: %.3f (%s)", x$log_likelihood, how),
    sep = "\n"
  )
  invisible(x)
}

#' @export
tidy.ism_fit <- function(x, ...) {
  tibble::tibble(
    term = "theta", estimate = x$estimate, conf.low = x$interval[1], conf.high = x$interval[2]
  )
}

#' @export
glance.ism_fit <- function(x, ...) {
  tibble::tibble(
    method = x$method, sequences = sum(x$data$counts), sites = ncol(x$data$sites),
    logLik = x$log_likelihood, se = x$se, ess = x$ess
  )
}

#' @export
coef.ism_fit <- function(object, ...) {
  c(theta = object$estimate)
}
