#' The alleles of each haplotype
#'
#' Spells out every haplotype that a table of the fit names. Those of [litse_frequencies()] come
#' first, the commonest leading; the rest are from solutions that are less likely.
#'
#' @inheritParams litse_calls
#' @param haplotype The haplotypes to list. `NULL` lists all.
#' @return A tibble of `haplotype`, `locus` and `allele`. The wide form has `haplotype` and one
#'   column for each locus.
#' @family tables
#' @export
#' @examples
#' fit <- litse_fit(litse_example()$obs, control = litse_control(threads = 2))
#' litse_haplotypes(fit)
#' litse_haplotypes(fit, wide = TRUE, haplotype = litse_frequencies(fit)$haplotype)
litse_haplotypes <- function(fit, wide = FALSE, haplotype = NULL) {
  check_fit(fit)
  check_flag(wide)
  chosen <- fit$ranking[choose_labels(haplotype, fit$haplotypes[fit$ranking], "haplotype")]
  slots <- fit$population$slots[, chosen, drop = FALSE]
  if (wide) {
    return(add_locus_columns(list(haplotype = fit$haplotypes[chosen]), slots, fit$panel))
  }
  new_table(
    haplotype = rep(fit$haplotypes[chosen], each = nrow(slots)),
    locus = rep.int(fit$panel$loci, length(chosen)),
    allele = fit$panel$alleles[slots]
  )
}
