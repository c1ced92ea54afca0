#' Describe an assay's noise
#'
#' Says how [litse_simulate()] reads a mixture. The default is the dissertation's assay: proportions
#' that scatter about the truth as in its equation 2.18, and no other fault.
#'
#' @details
#' At each locus the true allele proportions `u` are multiplied by each allele's amplification, and
#' scattered as Dirichlet(`concentration * u + 1`). Stutter and false alleles are then added, with
#' exponential sizes. Alleles under the floor are removed, and the rest are measured.
#'
#' A spread is the standard deviation of a factor's natural logarithm: at 0.7, two factors in three
#' lie between a half and two.
#'
#' @param concentration The dissertation's `c`: one value, or one for each locus. Capillary assays
#'   have about 200. `Inf` reads without scatter.
#' @param missing The chance that a locus of a sample is not read (the dissertation's `br`): one
#'   value, or one for each locus. Every sample keeps at least one locus.
#' @param measure What the assay reports: `"proportion"`, peak `"height"`, `"reads"`, or
#'   `"presence"` alone.
#' @param depth The mean number of reads at a locus, or the sum of its peak heights.
#' @param sample_spread The spread between samples of the concentration, the false rate and the
#'   floor, each drawn on its own.
#' @param locus_spread The spread between loci of the concentration.
#' @param false_rate The mean number of false alleles at a locus. They are drawn from the panel's
#'   alleles that the sample lacks.
#' @param false_size The mean size of a false allele, relative to its whole locus.
#' @param floor The proportion below which an allele goes unseen.
#' @param bias The spread between alleles of their amplification, which is the same in every sample.
#' @param length_bias The change in log amplification for each unit of an allele's length: at
#'   `-0.01`, each further base costs 1%.
#' @param stutter The mean size of the peak one repeat below a true allele, relative to that allele.
#'   It appears where the panel has an allele of that length, give or take one.
#' @param repeat_length The length of one repeat.
#' @return A list of class `litse_assay`.
#' @family simulation
#' @export
#' @examples
#' capillary <- litse_assay(missing = 0.1, floor = 0.02, length_bias = -0.01, stutter = 0.05)
#' capillary
#'
#' amplicon <- litse_assay(measure = "reads", depth = 500, false_rate = 0.05, bias = 0.3)
#' litse_simulate(n_samples = 5, assay = amplicon)$obs
litse_assay <- function(concentration = 200, missing = 0,
                        measure = c("proportion", "height", "reads", "presence"), depth = 1000,
                        sample_spread = 0, locus_spread = 0, false_rate = 0, false_size = 0.02,
                        floor = 0, bias = 0, length_bias = 0, stutter = 0, repeat_length = 3) {
  assay <- list(
    concentration = in_range(concentration, 0, Inf, scalar = FALSE),
    missing = in_range(missing, 0, 1, scalar = FALSE),
    measure = check_choice(measure, c("proportion", "height", "reads", "presence")),
    depth = in_range(depth, 1, 1e8),
    sample_spread = in_range(sample_spread, 0, 3),
    locus_spread = in_range(locus_spread, 0, 3),
    false_rate = in_range(false_rate, 0, 10),
    false_size = in_range(false_size, 0, 1),
    floor = in_range(floor, 0, 1),
    bias = in_range(bias, 0, 3),
    length_bias = in_range(length_bias, -1, 1),
    stutter = in_range(stutter, 0, 1),
    repeat_length = in_range(repeat_length, 1, 1000)
  )
  structure(assay, class = "litse_assay")
}

#' @export
print.litse_assay <- function(x, ...) {
  differs <- !mapply(identical, x, litse_assay())
  shown <- x[differs | names(x) %in% c("concentration", "missing", "measure")]
  values <- vapply(shown, toString, "", width = 60)
  cat("<litse_assay>", paste0("  ", format(names(shown)), "  ", values), sep = "\n")
  invisible(x)
}
