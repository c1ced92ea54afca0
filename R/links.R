#' Samples that share a strain
#'
#' Lists the pairs of samples that hold the same strain. It uses each sample's whole posterior, so
#' uncertain phase lowers a link's probability. The time taken follows the number of links; more
#' than 50 million are refused.
#'
#' A link need not mean transmission. On a panel of low diversity, such as one of drug-resistance
#' genes, unrelated infections share a common haplotype by chance. Trust a link more where the
#' strain's `frequency` is low and its proportion in both samples is high: a faint strain's alleles
#' are partly inferred from the strains of other samples.
#'
#' @inheritParams litse_calls
#' @param min_probability The least probability of a link that is listed.
#' @param haplotype The strains whose links to list. `NULL` lists those of all.
#' @return A tibble of class `litse_links`, with one row for each pair and strain:
#'   * `sample_1`, `sample_2`: each pair once, in the order of [litse_samples()]
#'   * `haplotype`
#'   * `probability`: the chance that both hold that strain
#'   * `proportion_1`, `proportion_2`: its share of each sample. `NA` if the sample's best solution
#'     lacks it, or the data are presence only.
#'   * `frequency`: the strain's, if [litse_frequencies()] lists it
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
  best <- best_strains(fit)
  key <- function(sample, haplotype) sample + as.double(haplotype) * length(fit$samples)
  proportion_in <- function(sample) {
    best$proportion[match(key(sample, links$haplotype), key(best$sample, best$haplotype))]
  }
  reported <- fit$frequencies
  columns <- list(
    sample_1 = fit$samples[links$sample_1], sample_2 = fit$samples[links$sample_2],
    haplotype = fit$haplotypes[links$haplotype], probability = links$probability,
    proportion_1 = proportion_in(links$sample_1), proportion_2 = proportion_in(links$sample_2),
    frequency = reported$estimates$frequency[match(links$haplotype, reported$haplotype)]
  )
  tibble::new_tibble(columns, class = "litse_links")
}
