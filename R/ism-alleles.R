#' Infinite-sites data from a fit's DNA alleles
#'
#' Takes the alleles of one locus as a sample of sequences, counting each distinct strain of the
#' best solutions once, however many samples it is in. So phasing leads to an estimate of theta.
#'
#' A strain whose allele at the locus was imputed in every sample is left out, with a message,
#' because imputed alleles lean towards the common ones.
#'
#' @param fit A fit from [litse_fit()] whose alleles are aligned DNA sequences.
#' @param locus The locus.
#' @inheritParams ism_data
#' @inherit ism_data return
#' @family infinite sites
#' @export
#' @examples
#' obs <- data.frame(
#'   sample = c("a", "a", "a", "a", "b", "b", "c", "c"),
#'   locus = c("ama1", "ama1", "csp", "csp", "ama1", "csp", "ama1", "csp"),
#'   allele = c("ACGT", "ACGA", "GG", "GC", "ACGT", "GG", "TCGT", "GC"),
#'   reads = c(700, 300, 690, 310, 950, 900, 820, 870)
#' )
#' fit <- litse_fit(obs, control = litse_control(threads = 2))
#' ama1 <- ism_alleles(fit, "ama1", ancestral = "ACGT")
#' ama1
#' ism_fit(ama1, threads = 2)
ism_alleles <- function(fit, locus, ancestral = NULL, drop = FALSE) {
  call <- rlang::current_env()
  check_fit(fit)
  if (length(locus) != 1) {
    abort_argument(locus, "one locus", "argument", "locus", call)
  }
  loci <- litse_loci(fit)$locus
  locus <- loci[choose_labels(locus, loci, "locus")]
  calls <- litse_calls(fit)
  calls <- calls[calls$locus == locus, ]
  read <- vctrs::vec_unique(calls[calls$source == "observed", c("haplotype", "allele")])
  others <- grep(not_dna, read$allele, perl = TRUE, value = TRUE)
  if (length(others) > 0) {
    abort_ism_data(call, c(
      "The alleles of {.val {locus}} must be DNA sequences, and {.val {others[1]}} is not.",
      i = "Fit the data with each allele's sequence as its label."
    ))
  }
  unread <- length(setdiff(calls$haplotype, read$haplotype))
  if (unread > 0) {
    cli::cli_inform("Left out {unread} strain{?s} whose allele at {.val {locus}} was never read.")
  }
  new_ism_data(rlang::set_names(read$allele, read$haplotype), NULL, ancestral, drop, call)
}
