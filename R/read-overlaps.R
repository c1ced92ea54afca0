# A note on the amplicons that overlap, going by names like `chromosome-start-end-pool`.
note_overlaps <- function(loci) {
  name <- "^(.+?)[-:]([0-9]{3,10})-([0-9]{3,10})(?:[-_].*)?$"
  loci <- grep(name, loci, value = TRUE, perl = TRUE)
  part <- function(group) sub(name, group, loci, perl = TRUE)
  spans <- vctrs::vec_sort(new_table(
    chromosome = part("\\1"), start = as.double(part("\\2")), end = as.double(part("\\3")),
    locus = loci
  ))
  reach <- stats::ave(spans$end, spans$chromosome, FUN = cummax)
  later <- which(duplicated(spans$chromosome) & spans$start < c(NA, reach[-length(reach)]))
  if (length(later) > 0) {
    cli::format_inline(
      "{length(later)} amplicon{?s} overlap{?s/} an earlier one, as ",
      "{.val {spans$locus[later[1]]}} does {.val {spans$locus[later[1] - 1]}}. ",
      "Loci are taken as unlinked, so shared bases count twice and make a fit too sure: ",
      "keep the rows of one locus of each pair."
    )
  }
}
