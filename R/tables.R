# A tibble from columns of one length, without the cost of checking them.
new_table <- function(...) {
  tibble::new_tibble(list(...))
}

# Adds to `table` one column for each of `loci`, from `slots` (loci by rows). A locus that is named
# like another column gets a suffix.
add_locus_columns <- function(table, slots, panel, loci = panel$loci) {
  columns <- c(table, lapply(seq_along(loci), function(at) panel$alleles[slots[at, ]]))
  tibble::new_tibble(stats::setNames(columns, make.unique(c(names(table), loci))))
}

# The sum of `values` at each of the places 1 to `n`.
sum_at <- function(values, at, n) {
  c(rowsum(c(numeric(n), values), c(seq_len(n), at), reorder = FALSE, na.rm = TRUE))
}
