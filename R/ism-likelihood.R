#' The infinite-sites likelihood of theta
#'
#' The probability of the data under the coalescent, for each value of the scaled mutation rate:
#' recursion (5) of Andreassen and Okholm (2008), summed exactly or estimated by importance
#' sampling.
#'
#' * `"auto"` counts the ancestral configurations. It is exact where that takes a second or two,
#'   and otherwise `"mean_field"`.
#' * `"exact"` sums over every configuration. It refuses at once if that would take more than about
#'   ten seconds or a gigabyte for one theta.
#' * `"mean_field"` draws whole genealogies, with subtrees made independent by the expected number
#'   of lineages. It is much the best sampler.
#' * `"stephens_donnelly"` goes back an event at a time, choosing among lineages evenly.
#' * `"hobolth"` chooses by the exact answer for each site alone, for up to 6,000 sequences.
#' * `"marginals"`, the report's own proposal, chooses by the exact answer for random blocks of
#'   sites. It suits tens of sequences.
#'
#' Sampling obeys [set.seed()], and gives the same result on any number of threads.
#'
#' The weights of a run have collapsed if its effective sample size is under 30% of `n_draws`, and
#' also under 100 or under twice the square root of `n_draws`. Such a run's own error cannot be
#' trusted, and its likelihood is usually too low. It gets `se = Inf` and a warning.
#'
#' @param data Data from [ism_data()], [ism_read()] or [ism_alleles()].
#' @param theta Values of the mutation rate for the whole sequence, from 1e-8 to 1e8.
#' @param method How to compute the likelihood; see Details.
#' @param n_draws The number of histories in each run of a sampler, at least 100.
#' @param block_size The number of sites in each block of `"marginals"`.
#' @param driving A value of theta at which to make one run, and reweight it into the whole curve.
#'   That is quicker and smoother, but loses precision away from `driving`. `NULL` makes a run for
#'   each theta.
#' @inheritParams litse_control
#' @return A tibble with a row for each theta, which [autoplot()][autoplot.ism_fit] draws:
#'   * `theta`, `log_likelihood`
#'   * `se`: the standard error of `log_likelihood`, which is 0 if it is exact
#'   * `ess`: the effective sample size (equation 10), or `NA` if it is exact
#'   * `method`: the method used
#' @references Andreassen, C. M. and Okholm, A. H. (2008). *From Exact Marginals to Better
#'   Importance Sampling.*
#' @family infinite sites
#' @export
#' @examples
#' b <- ism_read(system.file("extdata", "infinite-sites", "B.dat", package = "litse"))
#' ism_likelihood(b, theta = c(2, 4, 8), threads = 2)
#'
#' set.seed(1)
#' ism_likelihood(b, theta = c(2, 4, 8), method = "hobolth", driving = 4, threads = 2)
ism_likelihood <- function(data, theta, method = "auto", n_draws = 10000, block_size = 4,
                           driving = NULL, threads = NULL, progress = NULL) {
  check_ism_data(data)
  theta <- as_thetas(theta)
  if (!is.null(driving)) {
    check_number(driving, 1e-8, 1e8)
  }
  settings <- ism_settings(method, n_draws, block_size, progress)
  curve <- engine_wait(
    .Call(
      wrap__ism_likelihood_start, data$sites, data$counts, theta, as.double(driving), settings,
      choose_threads(threads)
    ),
    choose_progress(progress)
  )
  check_ism_result(curve, data, settings)
  curve <- tibble::tibble(theta = theta, !!!curve)
  if (any(is.infinite(curve$se))) {
    warn_collapsed(curve$method[1], theta[is.infinite(curve$se)], driving)
  }
  tibble::new_tibble(curve, class = "ism_likelihood")
}

as_thetas <- function(theta, call = rlang::caller_env()) {
  if (!is.numeric(theta) || length(theta) == 0 || length(theta) > 1e4) {
    abort_argument(theta, "from 1 to 10,000 numbers", "argument", "theta", call)
  }
  in_range(theta, 1e-8, 1e8, scalar = FALSE, arg = "theta", call = call)
}

# Checks the arguments that `ism_likelihood()` and `ism_fit()` share.
ism_settings <- function(method, n_draws, block_size, progress, call = rlang::caller_env()) {
  methods <- c("auto", "exact", "stephens_donnelly", "hobolth", "marginals", "mean_field")
  method <- check_choice(method, methods, name = "method", call = call)
  check_number(n_draws, 100, 1e9, whole = TRUE, call = call)
  check_number(block_size, 1, ism_limits$sites, whole = TRUE, call = call)
  check_flag(progress %||% FALSE, name = "progress", call = call)
  list(
    method = method, n_draws = as.integer(n_draws), block_size = as.integer(block_size),
    seed = if (method == "exact") 0L else draw_seed()
  )
}

# The engine gives `NULL` for data that are too large for the method.
check_ism_result <- function(result, data, settings, call = rlang::caller_env()) {
  if (!is.null(result)) {
    return(invisible())
  }
  sampler <- 'Use {.code method = "mean_field"}.'
  message <- switch(settings$method,
    exact = c(
      "The data have {count_configurations(data)} ancestral configurations, too many to sum.",
      i = sampler
    ),
    hobolth = c("Hobolth's proposal takes at most 6,000 sequences.", i = sampler),
    marginals = c(
      "Blocks of {settings$block_size} site{?s} have too many configurations to solve exactly.",
      i = 'Use a smaller {.arg block_size}, or {.code method = "mean_field"}.'
    ),
    c(
      "The sampler's tables for {describe_ism_data(data)} would take over 800 MB.",
      i = "Take fewer sequences: the precision of theta grows only as their logarithm."
    )
  )
  abort_litse(message, "too_large", call = call)
}

warn_collapsed <- function(method, theta = NULL, driving = NULL) {
  where <- if (length(theta) > 0) paste(" at theta =", toString(some(signif(theta, 3)))) else ""
  way_out <- if (!is.null(driving)) {
    "Leave out {.arg driving}, to make a run for each theta."
  } else if (method == "mean_field") {
    "Raise {.arg n_draws}."
  } else {
    'Use {.code method = "mean_field"}.'
  }
  warn_litse(
    c(paste0("The sampler's weights collapsed", where, ", so its error is unknown."), i = way_out),
    "collapsed"
  )
}
