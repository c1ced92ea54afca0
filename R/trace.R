#' The estimates at each iteration
#'
#' @inheritParams litse_calls
#' @return A tibble with one row for each estimate at each iteration:
#'   * `iteration`
#'   * `parameter`: `"log_likelihood"`; `"q"`, the Q function of EM; `"p"`, the population's share
#'     of each MOI; `"pi"`, a haplotype's frequency; `"c"`, a locus's concentration. A method lists
#'     those that it iterates on.
#'   * `term`: the MOI, haplotype or locus; otherwise `NA`
#'   * `value`
#' @family tables
#' @export
#' @examples
#' fit <- litse_fit(litse_example()$obs, control = litse_control(threads = 2))
#' subset(litse_trace(fit), parameter == "log_likelihood")
litse_trace <- function(fit) {
  check_fit(fit)
  trace <- fit$trace
  if (all(is.na(trace$q))) {
    trace$q <- NULL
  }
  terms <- list(p = as.character(seq_len(most_moi)), pi = fit$haplotypes, c = fit$panel$loci)
  parts <- lapply(names(trace), function(parameter) {
    sizes <- lengths(trace[[parameter]])
    new_table(
      iteration = rep.int(seq_along(sizes), sizes),
      parameter = rep.int(parameter, sum(sizes)),
      term = as.character(terms[[parameter]])[sequence(sizes)],
      value = unlist(trace[[parameter]])
    )
  })
  table <- vctrs::vec_rbind(!!!parts)
  vctrs::vec_slice(table, order(table$iteration))
}

last_estimate <- function(fit, parameter) {
  values <- fit$trace[[parameter]]
  values[[length(values)]]
}

# One for each locus: `NA` from a method that does not estimate it.
last_concentrations <- function(fit) {
  last_estimate(fit, "c")[seq_along(fit$panel$loci)]
}
