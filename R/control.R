# The most strains that the engine can give a sample.
most_moi <- 12L

#' Settings of a fit
#'
#' The defaults suit clean and dirty data alike. The settings from `smnc` on are those of the
#' dissertation (Table 3.13), and do not affect the default method.
#'
#' @param threads The number of threads, which never changes the result. `NULL` takes the option
#'   `litse.threads` if it is set, and otherwise every core (two under `R CMD check`).
#' @param seed A whole number, which is kept with the fit. No method draws random numbers, so the
#'   same data give the same fit whatever it is.
#' @param progress Whether to show a progress bar. `NULL` shows one at the console, and none in a
#'   script or while knitting.
#' @param max_moi The most strains that a sample may hold, at most 12. A sample's cost triples with
#'   each strain, so above 8 the most complex samples are slow.
#' @param max_solutions The most solutions to list for each sample. `Inf` lists all that the
#'   classic search finds; the joint method lists no more than 1,000.
#' @param smnc Soft maximum of nodes chosen: each level of the search keeps this many nodes, and
#'   their ties.
#' @param hmnc Hard maximum of nodes chosen, ties included. At least `smnc`, and at most 10,000.
#' @param mfl Maximum floating level: the last level at which proportions are computed afresh.
#' @param am Additional MOIs to attempt, above the least that the alleles allow.
#' @param mer Maximum error ratio: a higher MOI is accepted when its error is at most this share of
#'   the error of the one before.
#' @param mi Maximum iterations of EM.
#' @param qvd EM stops when its Q function changes by less than this.
#' @param min_proportion The least proportion that a strain of a solution may have.
#' @return A list of class `litse_control`, for [litse_fit()].
#' @export
#' @examples
#' litse_control(max_moi = 4, threads = 2)
litse_control <- function(threads = NULL, seed = NULL, progress = NULL, max_moi = 8,
                          max_solutions = 10, smnc = 20, hmnc = max(50, smnc), mfl = 5, am = 2,
                          mer = 0.2, mi = 30, qvd = 0.005, min_proportion = 0.001) {
  if (!is.null(threads)) {
    check_number(threads, 1, 1024, whole = TRUE, kind = "control")
  }
  if (!is.null(seed)) {
    check_number(seed, 0, .Machine$integer.max, whole = TRUE, kind = "control")
  }
  if (!is.null(progress)) {
    check_flag(progress, "control")
  }
  check_number(max_moi, 1, most_moi, whole = TRUE, kind = "control")
  check_number(max_solutions, 1, Inf, whole = TRUE, kind = "control")
  check_number(smnc, 1, 10000, whole = TRUE, kind = "control")
  check_number(hmnc, smnc, 10000, whole = TRUE, kind = "control")
  check_number(mfl, 1, Inf, whole = TRUE, kind = "control")
  check_number(am, 0, Inf, whole = TRUE, kind = "control")
  check_number(mer, 0, Inf, kind = "control")
  check_number(mi, 0, 1e5, whole = TRUE, kind = "control")
  check_number(qvd, 0, Inf, kind = "control")
  check_number(min_proportion, 0, 1, open = "max", kind = "control")
  structure(mget(names(formals(litse_control))), class = "litse_control")
}

#' @export
print.litse_control <- function(x, ...) {
  values <- vapply(x, function(value) format(value %||% "automatic"), "")
  cat("<litse_control>", paste0("  ", format(names(x)), "  ", values), sep = "\n")
  invisible(x)
}

# Checks settings afresh, since the user may have edited them or given a plain list.
as_control <- function(control, call = rlang::caller_env()) {
  given <- rlang::names2(control)
  if (!is.list(control) || anyDuplicated(given) || !all(given %in% names(formals(litse_control)))) {
    abort_litse("{.arg control} must come from {.fn litse_control}.", "control", call = call)
  }
  do.call("litse_control", unclass(control))
}

# The number of threads for the engine, to which 0 means every core.
choose_threads <- function(threads = NULL, call = rlang::caller_env()) {
  threads <- threads %||% getOption("litse.threads")
  if (is.null(threads)) {
    limited <- !tolower(Sys.getenv("_R_CHECK_LIMIT_CORES_")) %in% c("", "false")
    return(if (limited) 2L else 0L)
  }
  check_number(threads, 1, 1024, TRUE, kind = "control", name = "litse.threads", call = call)
  as.integer(threads)
}

choose_progress <- function(progress = NULL) {
  progress %||% rlang::is_interactive()
}

# The settings that the engine reads: those that can change a result.
engine_settings <- function(control) {
  lapply(control[setdiff(names(control), c("threads", "seed", "progress"))], as.double)
}
