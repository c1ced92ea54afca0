#' Haplotype frequencies, with intervals
#'
#' Estimates how common each strain is in the population: overall or by group, and over all loci or
#' a chosen few. It averages over each sample's posterior, and not over best calls.
#'
#' A frequency is the chance that a strain drawn from the population is this one. A sample holds a
#' strain at most once, so counts understate common strains; the joint method corrects for that. It
#' also sets a share aside for the strains not yet seen (`unseen` in
#' [glance()][glance.litse_fit]), so its frequencies over all loci sum to less than 1. It lists the
#' strains that are in some sample's best solution, or likelier than not in some sample.
#'
#' The classic and IMH methods keep the dissertation's estimate: a haplotype's share of all the
#' strains found, with Jeffreys' interval.
#'
#' With `loci`, only the samples that were read at every one of them count, since an imputed allele
#' is no new evidence. A group with no such sample has `NA` for its estimates.
#'
#' @inheritParams litse_calls
#' @param by A data frame of `sample` and the columns to group by, such as site and season. Fitted
#'   samples that it lacks form a group of `NA`, with a warning.
#' @param loci The names of up to 30 loci, such as the codons of a drug-resistance gene. The
#'   haplotypes are then those that these loci spell, and every group lists them all.
#' @return A tibble with one row for each haplotype, the commonest first:
#'   * `haplotype`: with `loci`, its alleles joined by `-`
#'   * `frequency`
#'   * `lower`, `upper`: the 95% interval of the frequency
#'   * `prevalence`: the expected share of the samples that hold it
#'
#'   `by` puts its columns first, and adds `samples`, the number fitted in the group. `loci` adds
#'   `samples_read`, the number that count, and a column for each locus with the haplotype's allele.
#' @family tables
#' @export
#' @examples
#' fit <- litse_fit(litse_example()$obs, control = litse_control(threads = 2))
#' litse_frequencies(fit)
#'
#' sites <- data.frame(sample = litse_samples(fit)$sample)
#' sites$site <- rep_len(c("north", "south"), nrow(sites))
#' litse_frequencies(fit, by = sites, loci = litse_loci(fit)$locus[1:2])
litse_frequencies <- function(fit, by = NULL, loci = NULL) {
  check_fit(fit)
  if (is.null(by) && is.null(loci)) {
    stored <- fit$frequencies
    return(frequency_table(fit$haplotypes[stored$haplotype], stored$estimates))
  }
  groups <- group_samples(fit, by)
  found <- if (is.null(loci)) whole_haplotypes(fit, groups) else short_haplotypes(fit, groups, loci)
  table <- found$table
  if (!is.null(by)) {
    table <- c(table, list(samples = lengths(groups$loc)[found$group]))
    keys <- vctrs::vec_slice(groups$key, found$group)
    names(keys) <- make.unique(c(names(table), names(keys)))[-seq_along(table)]
    table <- tibble::new_tibble(c(keys, table))
  }
  vctrs::vec_slice(table, order(found$group, -found$table$frequency))
}

whole_haplotypes <- function(fit, groups, call = rlang::caller_env()) {
  found <- engine_value(.Call(wrap__strain_frequencies, fit, groups$loc), call)
  table <- frequency_table(fit$haplotypes[found$haplotype], found$estimates)
  list(table = table, group = found$group)
}

short_haplotypes <- function(fit, groups, loci, call = rlang::caller_env()) {
  at <- choose_labels(loci, fit$panel$loci, "locus", call)
  if (!length(at) %in% 1:30) {
    abort_litse(
      c("{.arg loci} must name 1 to 30 loci, not {length(at)}.", i = "Leave it out to use all."),
      "argument",
      call = call
    )
  }
  read <- keep_read(groups$loc, fit, at, call)
  found <- engine_value(.Call(wrap__short_frequencies, fit, read, at), call)
  slots <- matrix(found$slots, nrow = length(at))
  alleles <- lapply(seq_along(at), function(row) fit$panel$alleles[slots[row, ]])
  names <- make.unique(do.call(paste, c(alleles, sep = "-")))
  each <- rep(seq_along(names), each = nrow(groups))
  group <- rep.int(seq_len(nrow(groups)), length(names))
  samples_read <- lengths(read)[group]
  table <- frequency_table(names[each], lapply(found$estimates, replace, samples_read == 0, NA))
  table$samples_read <- samples_read
  list(
    table = add_locus_columns(table, slots[, each, drop = FALSE], fit$panel, fit$panel$loci[at]),
    group = group
  )
}

# Of each group's samples, those that were read at every locus of `at`.
keep_read <- function(groups, fit, at, call) {
  locus <- fit$panel$locus[fit$rows$slot]
  rows <- which(fit$rows$value > 0 & locus %in% at)
  readings <- vctrs::vec_unique(new_table(sample = fit$rows$sample[rows], locus = locus[rows]))
  whole <- tabulate(readings$sample, length(fit$samples)) == length(unique(at))
  groups <- lapply(groups, function(samples) samples[whole[samples]])
  if (length(groups) > 0 && all(lengths(groups) == 0)) {
    abort_litse(
      c(
        "No fitted sample was read at all of {.val {some(fit$panel$loci[at])}}.",
        i = "Choose fewer {.arg loci}: {.fn litse_loci} says how many samples each was read in."
      ),
      "argument",
      call = call
    )
  }
  groups
}

frequency_table <- function(haplotype, estimates) {
  frequency <- estimates$frequency
  limit <- function(level) stats::qbeta(level, estimates$shape1, estimates$shape2)
  new_table(
    haplotype = haplotype,
    frequency = frequency,
    lower = pmin(limit(0.025), frequency),
    upper = pmax(limit(0.975), frequency),
    prevalence = estimates$prevalence
  )
}

# The fitted samples by group: a data frame of each group's `key`, and its samples in `loc`.
group_samples <- function(fit, by, call = rlang::caller_env()) {
  fitted <- unique(fit$population$carriages$sample)
  keys <- if (is.null(by)) integer(length(fitted)) else group_keys(by, fit$samples[fitted], call)
  groups <- vctrs::vec_group_loc(keys)
  groups$loc <- lapply(groups$loc, function(at) fitted[at])
  vctrs::vec_slice(groups, vctrs::vec_order(groups$key))
}

# The row of `by` for each of `samples`, without its sample column.
group_keys <- function(by, samples, call) {
  check_table(by, "by", call)
  labels <- role_columns(by, "sample", "by", call, gaps = "sample")$sample
  keys <- as.list(by)[-find_roles(by, "sample")]
  if (length(keys) == 0) {
    abort_litse(
      c("{.arg by} has no column to group by.", i = "Add one, such as {.field site}."), "columns",
      call = call
    )
  }
  keys <- vctrs::new_data_frame(keys, n = length(labels))
  group <- vctrs::vec_group_id(keys)
  torn <- labels[group != group[match(labels, labels)] & labels %in% samples]
  if (length(torn) > 0) {
    abort_litse(
      c(
        "{.arg by} puts sample {.val {torn[1]}} in more than one group.",
        i = "Keep one row for each sample, and only the columns to group by."
      ),
      "repeats",
      call = call
    )
  }
  row <- match(samples, labels)
  check_ungrouped(samples[is.na(row)], length(samples), call)
  vctrs::vec_slice(keys, row)
}

check_ungrouped <- function(lacking, n_samples, call) {
  if (length(lacking) == 0) {
    return(invisible())
  }
  problem <- "{.arg by} lacks {length(lacking)} fitted sample{?s}: {.val {some(lacking)}}."
  if (length(lacking) == n_samples) {
    abort_litse(c(problem, i = "Label the samples as the fit does."), "labels", call = call)
  }
  warn_litse(c(problem, i = "Their group is {.code NA}."), "by", call = call)
}
