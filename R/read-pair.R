# The dissertation's two files (Hansen 2015, section 5.1.1), which need no header.

# The file of loci: a row for each allele, of locus number, locus, allele number and allele.
read_panel <- function(path, options) {
  table <- numbered_rows(path, options, separator_of)
  columns <- table$columns
  if (length(columns) != 4 || !all(nzchar(unlist(columns)))) {
    abort_litse(
      c(
        "Each row of {.arg loci} must have four cells.",
        i = "They are the locus's number and name, and the allele's number and name."
      ),
      "file"
    )
  }
  panel <- numbered_loci(columns)
  shared <- panel$allele != columns[[4]]
  notes <- note_count("Added its number to each of %s that share a name.", sum(shared), "allele")
  list(alleles = panel, sep = table$sep, notes = notes)
}

# The file of proportions: a row for each row of the panel, and a column for each sample.
read_proportions <- function(path, panel, options, prefix) {
  table <- numbered_rows(path, options, function(lines) {
    # Rows of bare numbers do not show whether their commas are decimal, but the loci's file does.
    commas_decimal <- !any(grepl(".", lines, fixed = TRUE)) && isTRUE(panel$sep != ",")
    if (commas_decimal) panel$sep else separator_of(lines)
  })
  columns <- table$columns
  rows <- nrow(panel$alleles)
  if (length(columns[[1]]) != rows) {
    abort_litse(
      c(
        "There are {length(columns[[1]])} rows of proportions, but {rows} alleles in {.arg loci}.",
        i = "Give one row for each allele, in the same order."
      ),
      "file"
    )
  }
  samples <- table$header %||% paste0("S", seq_along(columns))
  if (prefix && is.null(table$header)) {
    samples <- paste0(path, ":", samples)
  }
  obs <- vctrs::data_frame(
    sample = rep(samples, each = rows), vctrs::vec_rep(panel$alleles, length(columns)),
    proportion = unlist(columns)
  )
  part <- as_long(obs, decimal = options$decimal)
  part$format <- "LITSE"
  part$notes <- panel$notes
  part
}

# The `columns` of a table from its first row that starts with a number, and the `header` above
# that row if there is one. `find_sep` gives the separator of some lines.
numbered_rows <- function(path, options, find_sep) {
  sep <- NULL
  if (is_workbook(path)) {
    columns <- sheet_cells(path, options)
  } else {
    lines <- first_lines(path, options$encoding)
    first <- first_numbered(rough_cells(lines$text))
    sep <- options$sep %||% find_sep(lines$text[first:length(lines$text)])
    columns <- tidy_cells(text_cells(path, options$encoding, lines, 1, sep))
  }
  rows <- first_rows(columns)
  first <- first_numbered(rows)
  columns <- drop_rows(columns, c(seq_len(first - 1), which(startsWith(columns[[1]], "```"))))
  width <- max(which(vapply(columns, function(cells) any(nzchar(cells)), TRUE)))
  header <- if (first > 1) rows[[first - 1]][seq_len(width)]
  list(columns = columns[seq_len(width)], header = if (all(nzchar(header))) header, sep = sep)
}

first_numbered <- function(rows) {
  number <- "^[ \"]*([-+.,0-9eE]*[0-9.]%?|NA|NaN|)[ \"]*$"
  numbered <- vapply(rows, function(cells) {
    grepl(number, cells[1]) && any(grepl(number, cells) & nzchar(cells))
  }, TRUE)
  if (!any(numbered)) {
    abort_litse(
      c(
        "No row starts with a number, as those of the dissertation's two files do.",
        i = "For a table with a header, leave out {.arg loci}."
      ),
      "file"
    )
  }
  which(numbered)[[1]]
}
