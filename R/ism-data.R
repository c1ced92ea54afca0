#' Data for the infinite-sites model
#'
#' Checks a sample of sequences against the model, in which each site mutates at most once and
#' nothing recombines.
#'
#' A site breaks the model if it shows three bases (the ancestor's included), if it varies and some
#' sequence has a gap or an unknown state there, or if it fits no tree together with another site:
#' among the sequences, the two show all of `01`, `10` and `11`. Dropping such sites loses
#' mutations, and so lowers the estimate of theta. Sites that do not vary in the sample say nothing
#' of theta, and are left out.
#'
#' The data may hold up to 100,000 sequences and 10,000 sites that vary.
#'
#' @param sites A matrix or data frame with a column for each site, holding 0 for the ancestral
#'   state and 1 for the mutant one. Or a character vector of such rows (`"0110"`), or of aligned
#'   DNA sequences.
#' @param counts How many sequences each row stands for. `NULL` means one each.
#' @param ancestral For DNA, the ancestral sequence. `"consensus"` takes the commonest base at each
#'   site, which is a guess: the likelihood takes the ancestor as known.
#' @param drop Whether to drop the sites that break the model, where the default is an error that
#'   names them. Of sites that fit no tree, the one with the most clashes goes first.
#' @return An `ism_data`: a list of `sites`, a 0/1 matrix with a row for each type of sequence;
#'   their `counts`; and the names of the sites `dropped`. `tidy()` has a row for each type:
#'   `sequence`, `count` and its number of `mutations`.
#' @family infinite sites
#' @export
#' @examples
#' toy <- ism_data(rbind(c(0, 1), c(1, 0)), counts = c(2, 1))
#' toy
#' tidy(toy)
#'
#' # The last site has three bases.
#' ism_data(c("ACGTA", "ACGTC", "TCGTG", "TCATA"), ancestral = "ACGTA", drop = TRUE)
ism_data <- function(sites, counts = NULL, ancestral = NULL, drop = FALSE) {
  new_ism_data(sites, counts, ancestral, drop, rlang::current_env())
}

ism_limits <- list(sequences = 1e5, sites = 1e4, cells = 5e7, bytes = 2e8)

new_ism_data <- function(sites, counts, ancestral, drop, call) {
  check_flag(drop, call = call)
  sites <- if (is.factor(sites)) as.character(sites) else sites
  is_text <- is.character(sites) && is.null(dim(sites))
  if (!is_text && length(dim(sites)) != 2) {
    abort_argument(sites, "a 0/1 matrix or a vector of sequences", "argument", "sites", call)
  }
  counts <- sequence_counts(counts, NROW(sites), call)
  sites <- vctrs::vec_slice(sites, counts > 0)
  counts <- counts[counts > 0]
  coded <- if (is_text) code_sequences(sites, counts, ancestral, call) else code_matrix(sites, call)
  if (!is.null(ancestral) && !isTRUE(coded$is_dna)) {
    abort_ism_data(call, c(
      "{.arg ancestral} is for DNA sequences, and these data are 0/1.",
      i = "Code the ancestral state as 0."
    ))
  }

  types <- merge_types(coded$sites, counts)
  clashes <- engine_wait(.Call(wrap__ism_conflicts_start, types$sites, nrow(types$sites)))
  labels <- colnames(types$sites)
  dropped <- c(coded$three_bases, coded$unknown, labels[clashes$drop])
  if (length(dropped) > 0 && !drop) {
    abort_broken_sites(coded, labels[clashes$drop], labels[clashes$against], dropped, call)
  }
  kept <- types$sites[, !seq_along(labels) %in% clashes$drop, drop = FALSE]
  structure(c(merge_types(kept, types$counts), list(dropped = dropped)), class = "ism_data")
}

abort_ism_data <- function(call, message, env = parent.frame()) {
  abort_litse(message, "ism_data", call = call, env = env)
}

sequence_counts <- function(counts, rows, call) {
  counts <- counts %||% rep(1L, rows)
  if (!is.numeric(counts) || length(counts) != rows) {
    abort_ism_data(call, "{.arg counts} must hold a number for each of the {rows} row{?s}.")
  }
  bad <- which(is.na(counts) | counts < 0 | counts != round(counts))[1]
  if (!is.na(bad)) {
    abort_ism_data(call, "A count must be a whole number, but row {bad} has {counts[bad]}.")
  }
  total <- sum(as.double(counts))
  if (total < 2) {
    abort_ism_data(call, "The data must hold at least two sequences, and they hold {total}.")
  }
  check_ism_size(total, "sequences", call)
  as.integer(counts)
}

check_ism_size <- function(size, what, call) {
  if (size > ism_limits[[what]]) {
    abort_litse(
      c(
        "The data hold {big(size)} {what}, and the limit is {big(ism_limits[[what]])}.",
        i = "Take fewer sequences, or a shorter stretch of them."
      ),
      "too_large",
      call = call
    )
  }
}

# The 0/1 matrix of the sites that vary, and the names of those that vary but have gaps.
code_matrix <- function(sites, call) {
  check_ism_size(prod(dim(sites)), "cells", call)
  labels <- colnames(sites) %||% as.character(seq_len(ncol(sites)))
  if (is.data.frame(sites)) {
    bad <- !vapply(sites, function(x) is.atomic(x) && is.null(dim(x)), TRUE)
    if (any(bad)) {
      abort_ism_data(call, "Column {.val {labels[bad][1]}} must be a plain column of 0 and 1.")
    }
    sites <- as.matrix(sites)
  }
  states <- if (is.character(sites)) match(trimws(sites), 0:1) else match(sites, 0:1)
  bad <- which(is.na(states) & !is.na(sites))[1]
  if (!is.na(bad)) {
    abort_ism_data(call, c(
      "A site must be 0 (ancestral) or 1 (mutant).",
      x = "Row {row(sites)[bad]} has {.val {sites[[bad]]}} at site
           {.val {labels[col(sites)[bad]]}}.",
      i = "Give counts as {.arg counts}, and DNA as one string for each sequence."
    ))
  }
  sites <- matrix(states - 1L, nrow(sites), dimnames = list(NULL, labels))
  mutants <- colSums(sites, na.rm = TRUE)
  known <- colSums(!is.na(sites))
  is_unknown <- known < nrow(sites)
  varies <- mutants > 0 & mutants < known
  check_ism_size(sum(varies), "sites", call)
  list(sites = sites[, varies & !is_unknown, drop = FALSE], unknown = labels[varies & is_unknown])
}

merge_types <- function(sites, counts) {
  type <- vctrs::vec_group_id(sites)
  list(sites = sites[!duplicated(type), , drop = FALSE], counts = c(rowsum(counts, type)))
}

abort_broken_sites <- function(coded, clashing, against, dropped, call) {
  problems <- c(
    x = "Three bases or more: {toString(some(coded$three_bases, 10))}.",
    x = "A gap or unknown state: {toString(some(coded$unknown, 10))}.",
    x = "Pairs that fit no tree: {toString(some(paste(clashing, 'with', against)))}."
  )
  abort_litse(
    c(
      "{length(dropped)} site{?s} break{?s/} the infinite-sites model.",
      problems[lengths(list(coded$three_bases, coded$unknown, clashing)) > 0],
      i = "Check the alignment and the ancestral states, or set {.code drop = TRUE}."
    ),
    "ism_sites",
    sites = dropped, call = call
  )
}

check_ism_data <- function(data, call = rlang::caller_env()) {
  is_whole <- inherits(data, "ism_data") && is.list(data) && is.integer(data$sites) &&
    is.integer(data$counts) && identical(nrow(data$sites), length(data$counts))
  if (!is_whole) {
    abort_argument(data, "data from ism_data() or ism_read()", "argument", "data", call)
  }
}

count_configurations <- function(data, call = rlang::caller_env()) {
  count <- engine_value(.Call(wrap__ism_configurations, data$sites, data$counts), call)
  if (is.infinite(count)) {
    return("over 1e308")
  }
  if (count < 1e13) big(count) else format(count, digits = 3, scientific = TRUE)
}

describe_ism_data <- function(data) {
  cli::pluralize(
    "{big(sum(data$counts))} sequences of {nrow(data$sites)} type{?s}, ",
    "{ncol(data$sites)} segregating site{?s}"
  )
}

paste_rows <- function(sites) {
  vapply(seq_len(nrow(sites)), function(row) intToUtf8(sites[row, ] + utf8ToInt("0")), "")
}

#' @export
print.ism_data <- function(x, ...) {
  cat("<ism_data> ", describe_ism_data(x), "\n", sep = "")
  cat("Ancestral configurations: ", count_configurations(x), "\n", sep = "")
  if (length(x$dropped) > 0) {
    cat("Sites dropped: ", toString(some(x$dropped, 10)), "\n", sep = "")
  }
  types <- utils::head(tidy(x), 15)
  shown <- cli::ansi_strtrim(types$sequence, cli::console_width() - 10)
  cat(paste0("  ", format(types$count), "  ", shown), sep = "\n")
  if (nrow(x$sites) > nrow(types)) {
    cat("  and", nrow(x$sites) - nrow(types), "more: see tidy()\n")
  }
  invisible(x)
}

#' @export
tidy.ism_data <- function(x, ...) {
  tibble::tibble(
    sequence = paste_rows(x$sites), count = x$counts, mutations = as.integer(rowSums(x$sites))
  )
}
