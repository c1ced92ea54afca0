# Reads a table with a header, from text or a workbook, in whichever layout it has.
read_table <- function(path, options) {
  if (is_workbook(path)) {
    columns <- sheet_cells(path, options)
    data <- with_header(drop_rows(columns, seq_len(header_row(first_rows(columns), options) - 1)))
    options$decimal <- options$decimal %||% "."
  } else {
    data <- text_table(path, options)
  }
  layout <- table_layout(names(data), options)
  footer <- footer_rows(data, layout)
  note <- if (length(footer) > 0) {
    cli::format_inline("Left out the footer {.val {data[[1]][footer]}}.")
  }
  data <- drop_rows(data, footer)
  if (length(data[[1]]) == 0) {
    abort_litse(c("There is a header but no rows.", i = "Check that the export finished."), "file")
  }
  part <- switch(layout,
    long = read_long(data, options),
    peaks = read_peaks(data, options),
    amplseq = read_amplseq(data, options),
    markers = read_markers(data, options)
  )
  part$notes <- c(part$notes, note)
  part
}

text_table <- function(path, options) {
  lines <- first_lines(path, options$encoding)
  first <- header_row(rough_cells(lines$text), options)
  rows <- lines$text[first:length(lines$text)]
  sep <- options$sep %||% separator_of(rows[lengths(rough_cells(rows)) > 1 | rows == rows[[1]]])
  unused <- unused_sequences(rows[[1]], sep, options)
  cells <- text_cells(path, options$encoding, lines, first, sep, unused)
  columns <- tidy_cells(cells)
  unnamed <- which(seq_along(columns) > attr(cells, "width"))
  filled <- lapply(columns[unnamed], nzchar)
  if (any(unlist(filled))) {
    if (!has_row_names(columns, unnamed[vapply(filled, any, TRUE)])) {
      abort_long_row(which(Reduce(`|`, filled))[[1]], sep)
    }
    header <- c("", vapply(columns, `[[`, "", 1))
    columns <- Map(replace, columns, 1, header[seq_along(columns)])
  }
  with_header(columns)
}

# The sequences beside MAD4HatTeR's pseudo-CIGARs are most of its file, and are not needed.
unused_sequences <- function(header, sep, options) {
  keys <- name_key(strsplit(header, sep, fixed = TRUE)[[1]])
  if (is.null(options$chosen) && any(startsWith(keys, "pseudocigar"))) {
    which(keys %in% c("asv", "asvmasked"))
  }
}

# R's `write.table()` gives its row names, which are numbers or samples, no cell in the header.
has_row_names <- function(columns, unnamed) {
  names <- columns[[1]][-1]
  header <- vapply(columns, `[[`, "", 1)
  length(unnamed) == 1 && all(nzchar(columns[[unnamed]][-1])) && !anyDuplicated(names) &&
    (all(grepl("^[0-9]+$", names)) || !any(names_sample(header)))
}

# Which of `rows`, each a vector of cells, is the header: the first that names most roles. A row of
# one or two cells is more likely a title.
header_row <- function(rows, options) {
  scores <- header_scores(rows, options$chosen)
  filled <- vapply(rows, function(cells) sum(nzchar(name_key(cells))), 1L)
  if (max(scores) == 0) {
    return(match(TRUE, filled >= 3, nomatch = 1))
  }
  order(-scores, filled < 3)[[1]]
}

# How many different roles each row names.
header_scores <- function(rows, chosen) {
  roles <- c(stats::setNames(as.character(names(chosen)), name_key(chosen)), key_roles)
  vapply(rows, function(cells) {
    named <- roles[sub("^(allele|height)[0-9]+$", "\\1", name_key(cells))]
    sum(!is.na(unique(replace(named, names_sample(cells), "sample"))))
  }, 1L)
}

# Names columns by their first row. Comments go, and so do the headers of files joined end to end.
with_header <- function(columns) {
  if (length(columns[[1]]) == 0) {
    abort_litse("The file is empty.", "file")
  }
  header <- vapply(columns, `[[`, "", 1)
  again <- seq_along(columns[[1]])
  for (at in seq_along(columns)) {
    again <- again[columns[[at]][again] == header[[at]]]
  }
  comments <- which(startsWith(columns[[1]], "# ") | startsWith(columns[[1]], "```"))
  for (cells in columns[-1]) {
    comments <- comments[!nzchar(cells[comments])]
  }
  columns <- stats::setNames(drop_rows(columns, c(again, comments)), header)
  used <- nzchar(header)
  used[!used] <- vapply(columns[!used], function(cells) any(nzchar(cells)), TRUE)
  columns[used]
}

table_layout <- function(names, options) {
  roles <- c(key_roles[name_key(names)], names(options$chosen))
  if (!is.null(options$markers)) {
    "markers"
  } else if (!"allele" %in% names(options$chosen) && any(is_numbered(names, "allele"))) {
    "peaks"
  } else if (any(c("locus", "allele") %in% roles)) {
    "long"
  } else if (mean(is_amplseq_column(names)) >= 0.5) {
    "amplseq"
  } else {
    "markers"
  }
}

# The rows at the foot of a table that hold totals, or a remark where a locus is due.
footer_rows <- function(data, layout) {
  rows <- rev(utils::tail(seq_along(data[[1]]), 10))
  filled <- Reduce(`+`, lapply(data[-1], function(cells) nzchar(cells[rows])), 0)
  total <- name_key(data[[1]][rows]) %in% c("total", "totals", "grandtotal", "sum")
  if (layout %in% c("long", "peaks")) {
    total <- filled == 0 | (total & filled < length(data) - 1)
  }
  rev(rows[cumsum(!total) == 0])
}

read_long <- function(data, options) {
  at <- find_columns(names(data), options$chosen)$at
  allele <- data[[at[["allele"]]]]
  unread <- which(allele %in% missing_marks)
  for (amount in data[at[names(at) %in% measures]]) {
    unread <- unread[!grepl("[1-9]", amount[unread])]
  }
  data[[at[["allele"]]]][unread] <- ""
  part <- as_long(data, options$chosen, options$decimal)
  if (is.null(part$measure)) {
    part$notes <- note_amounts(data[-at], data[at[names(at) != "allele"]])
  }
  part
}

# Points out numbers that differ between the alleles of one sample and locus, as amounts would.
note_amounts <- function(others, place) {
  group <- vctrs::vec_group_id(vctrs::new_data_frame(place))
  amounts <- vapply(others, function(cells) {
    all(is_size(unique(cells[nzchar(cells)]))) && any(cells != cells[match(group, group)])
  }, TRUE)
  names <- names(others)[amounts & nzchar(names(others))]
  if (length(names) > 0) {
    cli::format_inline(
      "If {.val {names[[1]]}} holds amounts, name it in `reads`, `height` or `proportion`."
    )
  }
}
