#' Simulate a study with known truth
#'
#' Draws a panel, a population of strains and samples of it, as in section 3.1.1 of the
#' dissertation, and reads them with an assay. Give `loci` or `strains` to use your own.
#'
#' @details
#' Alleles get uniform random weights, and distinct strains are drawn from them locus by locus. Each
#' sample draws its MOI, then that many different strains, and then proportions that are uniform on
#' the simplex. The result obeys [set.seed()]. Under one seed, calls that differ only in `assay`
#' have the same strains and mixtures.
#'
#' The dissertation's `no`, `nl`, `ll`, `hpn` and `maxmoi` are `n_samples`, `n_loci`, `n_alleles`,
#' `n_strains` and `max(moi)`; its `c` and `br` are arguments of [litse_assay()]. A simulation may
#' have up to 20 million readings (samples times loci), and as many alleles in its panel or strains.
#'
#' @param n_samples,n_loci,n_strains The numbers of samples, of loci, and of strains in the
#'   population.
#' @param n_alleles The number of possible alleles: one value, or one for each locus. They are
#'   labelled as lengths: 100, 103, and so on.
#' @param moi The MOIs that a sample may have.
#' @param assay The noise, from [litse_assay()].
#' @param moi_weights How common each of `moi` is. `NULL` draws uniform random weights.
#' @param strain_weights How common each strain is; `1` makes them equal. `NULL` takes the product
#'   of a strain's allele frequencies, under which a few strains dominate when loci are many. For
#'   your own `strains`, `NULL` makes them equal.
#' @param siblings The chance that a sample's second or later strain is a sibling of its first: a
#'   cross between that one and another of the population.
#' @param relatedness The share of loci that a sibling inherits from the first strain.
#' @param loci Your own panel, in place of `n_loci` and `n_alleles`: a data frame of `locus`,
#'   `allele` and, if you know it, `frequency`.
#' @param strains Your own population, in place of `n_strains`: a data frame of `strain`, `locus`
#'   and `allele`. Gaps are filled at random. Without `loci`, its alleles are the panel.
#' @return A list:
#' * `loci`: the panel, as `locus` and `allele`.
#' * `obs`: the readings, as `sample`, `locus`, `allele` and the assay's measure.
#' * `strains`: the true haplotypes, as `strain`, `locus` and `allele`.
#' * `composition`: each sample's strains, as `sample`, `strain` and `proportion`.
#' * `parameters`: the true `p` (by MOI), `pi` (by strain), `c` (by locus) and `bias` (by row of
#'   `loci`).
#' @family simulation
#' @export
#' @examples
#' set.seed(1)
#' trial <- litse_simulate(n_samples = 20, n_loci = 10)
#' trial$obs
#' trial$composition
#'
#' # Pairs of the example's strains, half of them siblings, on an assay with gaps.
#' pairs <- litse_simulate(
#'   n_samples = 20, moi = 2, siblings = 0.5, strains = litse_example()$strains,
#'   assay = litse_assay(missing = 0.1)
#' )
#' pairs$composition
litse_simulate <- function(n_samples = 50, n_loci = 20, n_alleles = 6, n_strains = 20, moi = 1:4,
                           assay = litse_assay(), moi_weights = NULL, strain_weights = NULL,
                           siblings = 0, relatedness = 0.5, loci = NULL, strains = NULL) {
  world <- if (is.null(loci) && is.null(strains)) {
    ladder_panel(n_loci, n_alleles)
  } else {
    own_panel(loci, strains)
  }
  if (!is.null(strains)) {
    n_strains <- ncol(world$strains)
    if (is.null(strain_weights)) strain_weights <- 1
  }
  design <- list(
    n_samples = in_range(n_samples, 1, 1e6, whole = TRUE),
    n_strains = in_range(n_strains, 1, 1e6, whole = TRUE),
    moi = in_range(moi, 1, 100, whole = TRUE, scalar = FALSE),
    moi_weights = recycle_weights(moi_weights, length(moi)),
    strain_weights = recycle_weights(strain_weights, n_strains),
    siblings = in_range(siblings, 0, 1),
    relatedness = in_range(relatedness, 0, 1),
    assay = assay
  )
  check_design(design, world)
  draw_trial(c(design, seed = draw_seed()), world)
}

recycle_weights <- function(weights, n, arg = rlang::caller_arg(weights),
                            call = rlang::caller_env()) {
  if (is.null(weights)) {
    return(double())
  }
  values <- in_range(weights, 0, 1e12, scalar = FALSE, arg = arg, call = call)
  if (!length(values) %in% c(1, n) || sum(values) == 0) {
    abort_litse("{.arg {arg}} must be one weight or {n}, not all zero.", "argument", call = call)
  }
  rep_len(values, n)
}

check_design <- function(design, world, call = rlang::caller_env()) {
  refuse <- function(...) abort_litse(c(...), "argument", call = call, env = parent.frame())
  n_loci <- length(world$allele_counts)
  assay <- design$assay
  if (!inherits(assay, "litse_assay")) {
    refuse("{.arg assay} must come from {.fn litse_assay}.")
  }
  for (name in c("concentration", "missing")) {
    if (!length(assay[[name]]) %in% c(1, n_loci)) {
      refuse("The assay's {.arg {name}} must be one value, or one for each of the {n_loci} loci.")
    }
  }
  if ((assay$stutter > 0 || assay$length_bias != 0) && all(is.na(world$lengths))) {
    refuse(
      "{.arg stutter} and {.arg length_bias} need alleles that are lengths.",
      i = "Label the alleles with numbers, or leave both at 0."
    )
  }
  n_drawable <- design$n_strains - sum(design$strain_weights == 0)
  if (max(design$moi) > n_drawable) {
    refuse(
      "A sample cannot hold {max(design$moi)} strains of a population of {n_drawable}.",
      i = "Lower {.arg moi}, or use more strains."
    )
  }
  check_simulation_size(max(design$n_samples, design$n_strains) * as.double(n_loci), call)
}

check_simulation_size <- function(size, call) {
  if (size > 2e7) {
    abort_litse(
      c(
        "The simulation is too large: it is limited to 20 million readings or alleles.",
        i = "Use fewer samples, strains, loci or alleles."
      ),
      "limit",
      call = call
    )
  }
}

# Runs a checked design on a panel, and labels the result.
draw_trial <- function(design, world, call = rlang::caller_env()) {
  design <- c(design, world[c("allele_counts", "allele_weights")])
  drawn <- engine_wait(
    .Call(wrap__simulate_start, design, world$lengths, as.integer(world$strains)),
    call = call
  )
  loci <- world$loci
  locus_names <- unique(loci$locus)
  samples <- numbered("S", design$n_samples)
  founders <- colnames(world$strains)
  if (is.null(founders)) founders <- numbered("strain", design$n_strains)
  n_siblings <- length(drawn$alleles) / length(locus_names) - length(founders)
  strains <- make.unique(c(founders, numbered("sibling", n_siblings)))
  strain_slots <- drawn$alleles + match(locus_names, loci$locus) - 1L

  obs <- tibble::tibble(sample = samples[drawn$obs$sample], vctrs::vec_slice(loci, drawn$obs$slot))
  measure <- design$assay$measure
  if (measure != "presence") {
    obs[[measure]] <- if (measure == "reads") round(drawn$obs$value) else drawn$obs$value
  }
  list(
    loci = loci,
    obs = obs,
    strains = tibble::tibble(
      strain = rep(strains, each = length(locus_names)), vctrs::vec_slice(loci, strain_slots)
    ),
    composition = tibble::tibble(
      sample = rep(samples, drawn$moi), strain = strains[drawn$strain],
      proportion = drawn$proportion
    ),
    parameters = list(
      p = rlang::set_names(drawn$p, seq_along(drawn$p)), pi = rlang::set_names(drawn$pi, founders),
      c = rlang::set_names(drawn$c, locus_names), bias = drawn$bias
    )
  )
}

# Labels that sort in their own order: S01, S02, and so on.
numbered <- function(prefix, n) {
  sprintf("%s%0*d", prefix, nchar(as.integer(n)), seq_len(n))
}
