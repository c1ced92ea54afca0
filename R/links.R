#' Samples that share a strain
#'
#' Lists the pairs of samples that hold the same strain, as evidence of transmission. It uses each
#' sample's whole posterior, so uncertain phase lowers a link's probability. The time taken follows
#' the number of links; more than 50 million are refused.
#'
#' @inheritParams litse_calls
#' @param min_probability The least probability of a link that is listed.
#' @param haplotype The strains whose links to list. `NULL` lists those of all.
#' @return A tibble of class `litse_links`, with one row for each pair and strain:
#'   * `sample_1`, `sample_2`: each pair once, in the order of [litse_samples()]
#'   * `haplotype`
#'   * `probability`: the chance that both hold that strain
#' @family tables
#' @export
#' @examples
#' fit <- litse_fit(litse_example()$obs, control = litse_control(threads = 2))
#' litse_links(fit)
#' litse_links(fit, min_probability = 0.99, haplotype = "H1")
litse_links <- function(fit, min_probability = 0.5, haplotype = NULL) {
  check_fit(fit)
  check_number(min_probability, 0, 1)
  chosen <- choose_labels(haplotype, fit$haplotypes, "haplotype")
  most <- 5e7
  links <- engine_value(.Call(wrap__links, fit, as.double(min_probability), chosen, most))
  if (links$count > most) {
    abort_litse(
      c(
        "There are {big(links$count)} links, and at most {big(most)} are listed.",
        i = "Choose some strains with {.arg haplotype}, or raise {.arg min_probability}.",
        i = "{.fn litse_solutions} lists each strain's samples, without the pairs."
      ),
      "limit"
    )
  }
  columns <- list(
    sample_1 = fit$samples[links$sample_1], sample_2 = fit$samples[links$sample_2],
    haplotype = fit$haplotypes[links$haplotype], probability = links$probability
  )
  tibble::new_tibble(columns, class = "litse_links")
}
