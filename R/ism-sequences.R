# Codes strings, of 0/1 or of DNA, as `code_matrix()` codes a matrix.
code_sequences <- function(sequences, counts, ancestral, call) {
  labels <- names(sequences) %||% seq_along(sequences)
  if (anyNA(sequences)) {
    abort_ism_data(call, "Sequence {.val {labels[is.na(sequences)][1]}} is missing.")
  }
  sequences <- gsub("\\s", "", sequences, perl = TRUE, useBytes = TRUE)
  widths <- nchar(sequences, "bytes")
  odd <- which(widths != widths[1])[1]
  if (!is.na(odd)) {
    abort_ism_data(call, c(
      "The sequences must be aligned, and so of one length.",
      x = "{.val {labels[1]}} has {widths[1]} site{?s} and {.val {labels[odd]}} has {widths[odd]}."
    ))
  }
  if (!any(grepl("[^01]", sequences, perl = TRUE, useBytes = TRUE))) {
    check_ism_size(sum(as.double(widths)), "cells", call)
    return(code_matrix(byte_matrix(sequences) - utf8ToInt("0"), call))
  }
  check_dna(sequences, labels, call)
  code_dna(sequences, counts, check_ancestral(ancestral, widths[1], call), call)
}

byte_matrix <- function(strings) {
  do.call(rbind, lapply(unname(strings), function(x) as.integer(charToRaw(x))))
}

# Matches what is no base, ambiguity code or gap.
not_dna <- "(?i)[^ACGTURYSWKMBDHVNX?-]"

check_dna <- function(sequences, labels, call) {
  at <- regexpr(not_dna, sequences, perl = TRUE, useBytes = TRUE)
  bad <- which(at > 0)[1]
  if (!is.na(bad)) {
    abort_ism_data(call, c(
      "Sequences must be all DNA, or all 0/1.",
      x = "{.val {labels[bad]}} has {.val {rawToChar(charToRaw(sequences[bad])[at[bad]])}} at
           site {at[bad]}."
    ))
  }
}

# The ancestral sequence, or `NULL` for the consensus.
check_ancestral <- function(ancestral, width, call) {
  if (!rlang::is_string(ancestral)) {
    abort_ism_data(call, c(
      "DNA needs its ancestral sequence, to tell which base is the mutant one.",
      i = 'Give it as {.arg ancestral}, or guess it with {.code ancestral = "consensus"}.'
    ))
  }
  if (ancestral == "consensus") {
    return(NULL)
  }
  ancestral <- gsub("\\s", "", ancestral, perl = TRUE, useBytes = TRUE)
  check_dna(ancestral, "ancestral", call)
  if (nchar(ancestral) != width) {
    abort_ism_data(call, c(
      "The ancestral sequence must be aligned with the others.",
      x = "It has {nchar(ancestral)} site{?s}, and they have {width}."
    ))
  }
  ancestral
}

# 1 to 4 for the bases of a string, and 0 for gaps and ambiguity codes.
base_codes <- function(sequence) {
  codes <- integer(128)
  codes[utf8ToInt("ACGTUacgtu")] <- c(1:4, 4L)
  codes[utf8ToInt(sequence)]
}

code_dna <- function(sequences, counts, ancestral, call) {
  type <- vctrs::vec_group_id(sequences)
  types <- unname(sequences[!duplicated(type)])
  counts <- rowsum(counts, type)
  width <- nchar(types[1])
  # Sequences in each state at each site: unknown, then the four bases.
  tally <- matrix(0L, width, 5)
  for (i in seq_along(types)) {
    cells <- seq_len(width) + width * base_codes(types[i])
    tally[cells] <- tally[cells] + counts[i]
  }
  bases <- tally[, -1, drop = FALSE]
  root <- if (is.null(ancestral)) max.col(bases, "first") else base_codes(ancestral)
  seen <- rowSums(bases > 0)
  is_root_new <- root > 0 & tally[seq_len(width) + width * root] == 0
  three_bases <- seen > 1 & seen + is_root_new > 2
  unknown <- seen > 1 & !three_bases & (root == 0 | tally[, 1] > 0)
  kept <- which(seen > 1 & !three_bases & !unknown)
  check_ism_size(length(kept), "sites", call)
  check_ism_size(length(kept) * as.double(length(type)), "cells", call)
  mutant <- lapply(types, function(x) as.integer(base_codes(x)[kept] != root[kept]))
  sites <- matrix(unlist(mutant), length(types), byrow = TRUE, dimnames = list(NULL, kept))
  list(
    sites = sites[type, , drop = FALSE], is_dna = TRUE,
    three_bases = as.character(which(three_bases)), unknown = as.character(which(unknown))
  )
}
