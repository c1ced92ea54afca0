#' Each sample's ranked solutions
#'
#' A solution is one answer for one sample: a set of strains with their proportions.
#'
#' @param fit,x A fit from [litse_fit()] or [predict()][predict.litse_fit].
#' @param ... Not used.
#' @return A tibble with one row for each strain of each solution:
#'   * `sample`
#'   * `rank`: 1 is the best solution. `max_solutions` in [litse_control()] says how many are kept.
#'   * `probability`: the chance that the whole solution is right. It is a share of the sample's
#'     whole posterior, so those listed may sum to less than 1.
#'   * `moi`: its number of strains
#'   * `error`: the mean squared gap between the implied and the observed proportions (eq. 2.32 of
#'     the dissertation)
#'   * `haplotype`: see [litse_haplotypes()]
#'   * `proportion`: the strain's share of the sample
#'
#'   `error` and `proportion` are `NA` for presence-only data.
#' @family tables
#' @export
#' @examples
#' fit <- litse_fit(litse_example()$obs, control = litse_control(threads = 2))
#' litse_solutions(fit)
litse_solutions <- function(fit) {
  check_fit(fit)
  solutions <- fit$solutions
  each <- rep.int(seq_along(solutions$moi), solutions$moi)
  new_table(
    sample = fit$samples[solutions$sample[each]],
    rank = solutions$rank[each],
    probability = solutions$probability[each],
    moi = solutions$moi[each],
    error = solutions$error[each],
    haplotype = fit$haplotypes[solutions$strains$haplotype],
    proportion = solutions$strains$proportion
  )
}

#' @rdname litse_solutions
#' @export
tidy.litse_fit <- function(x, ...) {
  litse_solutions(x)
}

#' @importFrom generics tidy
#' @export
generics::tidy
