#' The configuration network of small data
#'
#' Lists every state that the sample's ancestors can have been in, and the events between them:
#' Figures 1 and 5 of Andreassen and Okholm (2008). Each path from the data to the common ancestor
#' is one history. Data with more than some tens of thousands of configurations are refused.
#'
#' @inheritParams ism_likelihood
#' @param theta The mutation rate at which to give probabilities.
#' @return An `ism_network`, which [autoplot()][autoplot.ism_fit] draws. It is a list of tibbles:
#'   * `configurations`, also given by `tidy()`: `configuration` (1 is the data), `step` (events
#'     back from the data), `sequences`, a `label` of its types, and its `log_likelihood`
#'   * `types`: `configuration`, `sequence`, `count`
#'   * `events`: `from` a configuration `to` its ancestor, the `event` (`"coalescence"` or
#'     `"mutation"`), and the `probability` that the ancestor takes that step forward
#' @family infinite sites
#' @export
#' @examples
#' network <- ism_network(ism_data(c("01", "01", "10")), theta = 1.22)
#' network
#' network$events
ism_network <- function(data, theta = 1) {
  check_ism_data(data)
  check_number(theta, 1e-8, 1e8)
  found <- engine_value(.Call(wrap__ism_network_of, data$sites, data$counts, as.double(theta)))
  if (is.null(found)) {
    abort_litse(
      c(
        "The data have {count_configurations(data)} ancestral configurations, too many to list.",
        i = "{.fn ism_likelihood} gives their likelihood without listing them."
      ),
      "too_large"
    )
  }
  spell <- function(sites) intToUtf8(utf8ToInt("0") + seq_len(ncol(data$sites)) %in% sites)
  distinct <- vctrs::vec_unique(found$sites)
  types <- tibble::tibble(
    configuration = rep(seq_along(found$step), found$types),
    sequence = vapply(distinct, spell, "")[vctrs::vec_match(found$sites, distinct)],
    count = found$count
  )
  types <- vctrs::vec_sort(types)
  labels <- split(paste0(types$sequence, " x", types$count), types$configuration)
  configurations <- tibble::tibble(
    configuration = seq_along(found$step),
    step = found$step,
    sequences = c(rowsum(types$count, types$configuration)),
    label = vapply(labels, toString, "", USE.NAMES = FALSE),
    log_likelihood = found$log_likelihood
  )
  events <- tibble::tibble(
    from = found$from, to = found$to,
    event = ifelse(found$is_coalescence, "coalescence", "mutation"),
    probability = found$probability
  )
  structure(
    list(configurations = configurations, types = types, events = events, theta = theta),
    class = "ism_network"
  )
}

#' @export
print.ism_network <- function(x, ...) {
  cat(
    "<ism_network> ", big(nrow(x$configurations)), " configurations joined by ",
    big(nrow(x$events)), " events, at theta = ", x$theta, "\n",
    sep = ""
  )
  print(x$configurations, ...)
  invisible(x)
}

#' @export
tidy.ism_network <- function(x, ...) {
  x$configurations
}
