#' Each reading beside what the fit expects
#'
#' @inheritParams glance.litse_fit
#' @param x A fit from [litse_fit()] or [predict()][predict.litse_fit].
#' @param data The long table that was fitted, or some of its rows, to keep its other columns.
#'   `NULL` gives `sample`, `locus`, `allele` and the measure, in the order of the input. Repeated
#'   rows are then merged, and a wide input gives its values above zero.
#' @return A tibble: the input, and
#'   * `observed`: the allele's proportion at its locus
#'   * `fitted`: the proportion that the best solution implies, with amplification bias
#'   * `residual`: `observed - fitted`
#'   * `false_probability`: the chance that no strain has the allele. Only the joint method
#'     estimates it.
#'
#'   The first three are `NA` for presence-only data.
#' @family tables
#' @export
#' @examples
#' fit <- litse_fit(litse_example()$obs, control = litse_control(threads = 2))
#' readings <- augment(fit)
#' readings[order(-abs(readings$residual)), ]
augment.litse_fit <- function(x, data = NULL, ...) {
  check_fit(x)
  rows <- x$rows
  locus <- x$panel$locus[rows$slot]
  observed <- observed_proportions(x, locus)
  added <- new_table(
    observed = observed, fitted = x$fitted, residual = observed - x$fitted,
    false_probability = x$false_chances
  )
  if (is.null(data)) {
    data <- list(
      sample = x$samples[rows$sample], locus = x$panel$loci[locus],
      allele = x$panel$alleles[rows$slot]
    )
    data[[x$measure]] <- if (x$measure != "presence") rows$value
  } else {
    added <- vctrs::vec_slice(added, find_rows(x, data))
  }
  tibble::new_tibble(c(as.list(data)[!names(data) %in% names(added)], added))
}

#' @importFrom generics augment
#' @export
generics::augment

observed_proportions <- function(fit, locus) {
  rows <- fit$rows
  if (fit$measure == "presence") {
    return(rep(NA_real_, length(locus)))
  }
  reading <- vctrs::vec_group_id(vctrs::new_data_frame(list(sample = rows$sample, locus = locus)))
  totals <- sum_at(rows$value, reading, attr(reading, "n"))
  rows$value / replace(totals, totals == 0, NA)[reading]
}

# The fit's row for each row of `data`, or `NA`.
find_rows <- function(fit, data, call = rlang::caller_env()) {
  check_table(data, "data", call)
  long <- as_long(data, call = call)
  wanted <- list(
    sample = match(long$obs$sample, fit$samples),
    slot = find_slots(fit$panel, long$obs$locus, long$obs$allele)
  )
  known <- vctrs::new_data_frame(fit$rows[names(wanted)])
  vctrs::vec_match(vctrs::new_data_frame(wanted), known)[long$row]
}
