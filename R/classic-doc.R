#' The published algorithm, and IMH
#'
#' `litse_fit(method = "classic")` is the LITSE algorithm of Hansen (2015, section 2.7), and
#' `method = "imh"` the simpler rule that the dissertation compares it with. Use them to reproduce
#' or compare with that work. Both follow the text, limits included: every allele seen is taken to
#' be real, and every real allele to be seen. Neither uses random numbers.
#'
#' @section The three steps:
#' 1. **Identification.** Each sample is searched alone, at each MOI from the most alleles at one of
#'    its loci up to `am` more. A tree fills one locus a level, and a level keeps its `smnc` best
#'    nodes and their ties, up to `hmnc`. The strains' proportions are fitted afresh on the first
#'    levels, `mfl` at most, and then fixed. A leaf is a solution if its strains differ and each has
#'    `min_proportion`. The search stops at an MOI with no solution, or whose least error is over
#'    `mer` times the one before. [litse_search()] and [litse_tree()] show this step.
#' 2. **Completion.** A strain's missing loci are copied from the nearest haplotypes of other
#'    samples. Where those tie, the solution is split.
#' 3. **Refinement.** EM estimates the MOI distribution p, the haplotype frequencies pi and each
#'    locus's concentration c, and with them each solution's probability. It stops after `mi`
#'    iterations, or when the Q function changes by less than `qvd`.
#'
#' A probability is a share among the solutions that the search found, and is often near 1 for a
#' wrong one. The default method's probabilities are the ones to rely on.
#'
#' @section Samples that are not fitted:
#' They keep their row in [litse_samples()], and play no part in the estimates.
#' * `"too_complex"`: a locus has more alleles than `max_moi`.
#' * `"no_solution"`: at the least MOI, every leaf has a strain under `min_proportion`. Faint false
#'   alleles in deep sequencing do this. Filter them out, or lower `min_proportion`.
#' * `"empty"`: no locus was read.
#'
#' @section Where the text is silent:
#' Identification:
#' * Within a block, loci are clustered by the Euclidean distance of their sorted proportions, with
#'   complete linkage. After the first 100, the rest follow by their distance to those.
#' * Proportions solve the stacked least squares of 2.7.2.4.3 in the limit of a small delta, which
#'   is within about 1e-6 of the text's 0.001. Loci with one allele are left out of it, as in
#'   Example 2.26.
#' * Errors tie when their sums of squares are within 1e-14. Their mean is over the panel's alleles
#'   at the loci that were read.
#' * Leaves that list the same haplotypes in another order are one solution, with the least error.
#' * The `mer` test compares valid solutions. After an error of 0 it fails, unless `mer` is `Inf`.
#' * A tree keeps its best 2,000 leaves, or `hmnc` if that is more.
#' * Up to MOI 8 the search chooses exactly the text's nodes. Above that, a node tries about 5,000
#'   partial columns, the most promising first.
#'
#' Completion:
#' * The nearest haplotypes are those that share the most alleles, so a donor's own gaps count
#'   against it. Past several thousand samples, only the first that have the loci are donors.
#' * If no donor has all of a sample's missing loci, they are filled in rounds, each time as many as
#'   one donor has.
#' * A locus that no fitted sample has gets its first allele, with a probability in [litse_calls()]
#'   of one over the number of its alleles.
#' * A solution is split into at most 64, and fewer where the sample would pass 4,096. The alleles
#'   that the fewest donors offer go first.
#'
#' Refinement:
#' * EM starts from equal p, equal pi, and the c that is best if each sample's leaves are equally
#'   likely. `mi = 0` gives the probabilities under that start.
#' * `qvd` is an absolute change, as the text has it. Near ties resolve slowly, so on noisy data EM
#'   often uses all 30 iterations. The five to eight of Figure 3.36 are about what a relative change
#'   would give.
#' * The denominator of eq. 2.56 also sums over haplotypes, so that pi sums to 1.
#' * c is `NA` at a locus that is never mixed. Elsewhere it stays between 0.001 and 1e12, which it
#'   reaches where the fit is exact.
#' * A fit names the haplotypes of the solutions that it lists or whose probability is over 1e-12.
#'   With `max_solutions = Inf`, [litse_trace()] follows all of them.
#' * An allele's probability in [litse_calls()] is that of the solutions in which the strain's
#'   counterpart has it. Strains are paired one to one, the most alike first.
#'
#' @section IMH:
#' This is the first variant of 2.5.4.1. The MOI is the most alleles at a locus. The proportions are
#' the mean of the sorted proportions at the loci that have so many. Each locus then gets the
#' assignment of alleles that fits those best.
#'
#' A sample has one solution, whose probability is 1 for want of any other. Its missing loci are
#' filled as above, with the commonest choice, and p, pi and c are the estimates that these
#' solutions imply. Of the method's settings, only `max_moi` applies.
#'
#' @inherit litse_fit references
#' @seealso [litse_control()] for the settings.
#' @name litse_classic
#' @examples
#' example <- litse_example()
#' control <- litse_control(smnc = 10, mer = 0.3, threads = 2)
#' fit <- litse_fit(example$loci, example$obs, method = "classic", control = control)
#' litse_solutions(fit)
#' coef(fit)$p
NULL
