#' The alleles of each sample's strains
#'
#' Spells out each sample's best solution, with the loci that were not read filled in.
#'
#' @param fit A fit from [litse_fit()] or [predict()][predict.litse_fit].
#' @param wide Whether to give one column for each locus, as in the dissertation's tables.
#' @param sample The samples to list. `NULL` lists all.
#' @return A tibble with one row for each locus of each strain of each best solution:
#'   * `sample`, `haplotype`, `proportion`: as in [litse_solutions()]
#'   * `locus`, `allele`
#'   * `probability`: the chance that this one allele is right
#'   * `source`: `"observed"` if the allele was seen in the sample, and `"imputed"` if the locus was
#'     not read or the allele dropped out
#'
#'   The wide form has one row for each strain, and the loci in place of the last four columns.
#' @family tables
#' @export
#' @examples
#' fit <- litse_fit(litse_example()$obs, control = litse_control(threads = 2))
#' litse_calls(fit)
#' litse_calls(fit, wide = TRUE)
litse_calls <- function(fit, wide = FALSE, sample = NULL) {
  check_fit(fit)
  check_flag(wide)
  chosen <- logical(length(fit$samples))
  chosen[choose_labels(sample, fit$samples, "sample")] <- TRUE
  best <- best_strains(fit)
  kept <- which(chosen[best$sample])
  best <- vctrs::vec_slice(best, kept)
  slots <- fit$population$slots[, best$haplotype, drop = FALSE]
  strains <- list(
    sample = fit$samples[best$sample],
    haplotype = fit$haplotypes[best$haplotype],
    proportion = best$proportion
  )
  if (wide) {
    return(add_locus_columns(strains, slots, fit$panel))
  }
  n_loci <- nrow(slots)
  seen <- was_seen(fit, rep(best$sample, each = n_loci), c(slots), chosen)
  tibble::new_tibble(c(lapply(strains, rep, each = n_loci), list(
    locus = rep.int(fit$panel$loci, length(kept)),
    allele = fit$panel$alleles[slots],
    probability = fit$call_chances[rep((kept - 1) * n_loci, each = n_loci) + seq_len(n_loci)],
    source = c("imputed", "observed")[seen + 1L]
  )))
}

# The strains of each best solution, as indexes.
best_strains <- function(fit) {
  solutions <- fit$solutions
  sample <- rep.int(solutions$sample, solutions$moi)
  strains <- vctrs::new_data_frame(c(list(sample = sample), solutions$strains))
  vctrs::vec_slice(strains, rep.int(solutions$rank == 1L, solutions$moi))
}

# Whether each `sample`, one of those `chosen`, showed the allele in `slot`.
was_seen <- function(fit, sample, slot, chosen) {
  rows <- fit$rows
  seen <- which(chosen[rows$sample] & rows$value > 0)
  vctrs::vec_in(
    vctrs::new_data_frame(list(sample = sample, slot = slot)),
    vctrs::new_data_frame(list(sample = rows$sample[seen], slot = rows$slot[seen]))
  )
}
