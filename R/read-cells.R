# The first lines that are not blank, and the byte at which each starts.
first_lines <- function(path, encoding, n = 100) {
  start <- as_text(read_bytes(path, encoding, head = TRUE))
  at <- gregexpr("[^\r\n]+", start, perl = TRUE, useBytes = TRUE)[[1]]
  from <- utils::head(at, n)
  Encoding(start) <- "bytes"
  text <- valid_text(substring(start, from, from + attr(at, "match.length")[seq_along(from)] - 1))
  filled <- grepl("[^\\s,;\"]", text, perl = TRUE)
  if (!any(filled)) {
    abort_litse(c("The file is empty.", i = "Check that the export finished."), "file")
  }
  list(text = text[filled], at = from[filled])
}

# The words of each line, split well enough to tell a header from a title.
rough_cells <- function(lines) {
  strsplit(lines, "[,;\t|]|\" \"", perl = TRUE)
}

# The separator that vroom sees in some lines, less their stray spaces. Where it sees none, there is
# one column.
separator_of <- function(lines) {
  lines <- trim(utils::head(lines, 5), " ")
  lines <- gsub("(?:(?<! ) ++)?([^\\w\" ]) *", "\\1", lines, perl = TRUE)
  lines <- I(paste0(lines, "\n", collapse = ""))
  tryCatch(vroom::spec(vroom_text(lines, col_names = FALSE))$delim, error = function(error) "\t")
}

vroom_text <- function(file, types = list(.default = "c"), ...) {
  suppressWarnings(vroom::vroom(
    file, ...,
    col_types = types, na = character(), altrep = FALSE, num_threads = 1,
    progress = FALSE, .name_repair = "minimal"
  ))
}

# The cells from line `first` of `lines` to the end of the file, as a list of columns. The
# attribute `width` is the number of cells in that line. The columns at `unused` may come blank.
text_cells <- function(path, encoding, lines, first, sep, unused = NULL) {
  connection <- textConnection(lines$text[first:length(lines$text)])
  widths <- utils::count.fields(connection, sep, quote = "\"", comment.char = "")
  close(connection)
  width <- max(widths, 1, na.rm = TRUE)
  used <- !seq_len(width) %in% setdiff(unused, c(1, width)) | !identical(width, widths[[1]] + 0)

  # vroom takes the table's width from its first line, and says nothing when a quotation mark that
  # is never closed swallows the last ones. So the table goes between two lines of our own.
  edge <- paste(rep("edge", width), collapse = sep)
  copy <- tempfile()
  on.exit(unlink(copy))
  copy_between(path, encoding, lines$at[[first]] - 1, edge, copy)
  types <- paste(ifelse(used, "c", "_"), collapse = "")
  cells <- or_unreadable(vroom_text(copy, types, delim = sep), "a table")
  check_rows(cells, width, sep)
  columns <- rep(list(character(nrow(cells) - 1)), width)
  columns[used] <- lapply(cells, `length<-`, nrow(cells) - 1)
  structure(columns, width = widths[[1]])
}

# Copies a file's text, less its first `skip` bytes, between two `edge` lines.
copy_between <- function(path, encoding, skip, edge, copy) {
  connection <- file(copy, "wb")
  on.exit(close(connection))
  writeLines(edge, connection)
  read_bytes(path, encoding, each = function(piece) {
    writeBin(unix_line_ends(if (skip > 0) utils::tail(piece, -skip) else piece), connection)
    skip <<- skip - length(piece)
  })
  writeLines(c("", edge), connection)
}

unix_line_ends <- function(piece) {
  returns <- grepRaw("\r", piece, fixed = TRUE, all = TRUE)
  if (length(returns) > 0) replace(piece, returns, charToRaw("\n")) else piece
}

check_rows <- function(cells, width, sep) {
  last <- nrow(cells)
  if (last == 0 || cells[[1]][[last]] != "edge") {
    abort_litse(
      c(
        "A quotation mark near row {max(last, 1)} is never closed.",
        i = "Close it, or remove it."
      ),
      "file"
    )
  }
  problems <- vroom::problems(cells)
  long <- problems$row[strtoi(sub(" columns$", "", problems$actual), 10) > width]
  if (any(!is.na(long))) {
    abort_long_row(min(long, na.rm = TRUE) - 1, sep)
  }
}

abort_long_row <- function(row, sep) {
  abort_litse(
    c(
      "Row {row} of the table has more cells than the header or first row.",
      i = "Put quotation marks round a cell that has {.val {sep}} in it, or give the right
           separator as {.arg sep}."
    ),
    "file"
  )
}

# Columns of cells with stray spaces trimmed, and without the rows that are blank.
tidy_cells <- function(columns) {
  columns <- lapply(columns, function(cells) {
    text <- unique(cells)
    odd <- text[grepl("^[\\s']|[^\\x01-\\x7f]|\\s$", text, perl = TRUE, useBytes = TRUE)]
    if (length(odd) == 0) {
      return(cells)
    }
    tidy <- unguard_formulas(trim(valid_text(odd), "[\\h\\v\ufeff]"))
    at <- match(cells, odd)
    replace(cells, !is.na(at), tidy[at[!is.na(at)]])
  })
  blank <- seq_along(columns[[1]])
  for (cells in columns) {
    blank <- blank[!nzchar(cells[blank])]
  }
  drop_rows(columns, blank)
}

drop_rows <- function(columns, rows) {
  if (length(rows) > 0) lapply(columns, function(cells) cells[-rows]) else columns
}
