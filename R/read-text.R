most_bytes <- 2e9

# Whether a file is a `"table"`, `"vcf"` or `"pmo"`, by how it begins.
file_kind <- function(path, options) {
  if (is_workbook(path)) {
    return("table")
  }
  start <- as_text(read_bytes(path, options$encoding, head = TRUE))
  if (grepl("(?i)##fileformat=VCF|(^|\n)#CHROM\\s", start, perl = TRUE, useBytes = TRUE)) {
    return("vcf")
  }
  is_json <- grepl("^\\s*(//.*|```.*|\\[)?\\s*[{]", start, perl = TRUE, useBytes = TRUE)
  if (is_json) "pmo" else "table"
}

# Evaluates a call to a library that reads files, and gives its complaint our class.
or_unreadable <- function(code, what) {
  result <- tryCatch(code, error = identity, warning = identity)
  if (inherits(result, "condition")) {
    abort_litse(
      c("Can't read the file as {what}.", x = "{valid_text(conditionMessage(result))}"), "file"
    )
  }
  result
}

# A file's text, unzipped, as a list of pieces of UTF-8 bytes: all of it, or its first 16 kB.
read_bytes <- function(path, encoding, head = FALSE) {
  connection <- or_unreadable(gzfile(path, "rb"), "text")
  on.exit(close(connection))
  pieces <- list()
  size <- 0
  repeat {
    piece <- or_unreadable(readBin(connection, "raw", if (head) 2^14 else 2^20), "text")
    pieces[[length(pieces) + 1]] <- piece
    size <- size + length(piece)
    if (size > most_bytes) {
      abort_litse(c("There is over 2 GB of text.", i = "Split it into several files."), "limit")
    }
    if (head || length(piece) == 0) break
  }
  if (!head) {
    check_unzipped(path, size)
  }
  if (encoding != "UTF-8") {
    pieces <- iconv(list(unlist(pieces)), encoding, "UTF-8", sub = not_text(), toRaw = TRUE)
  }
  if (any(lengths(lapply(pieces, grepRaw, pattern = as.raw(0), fixed = TRUE)) > 0)) {
    abort_encoding("The file has zero bytes in it: it is UTF-16, damaged, or not text.")
  }
  if (identical(pieces[[1]][1:3], charToRaw("\ufeff"))) {
    pieces[[1]] <- pieces[[1]][-(1:3)]
  }
  pieces
}

as_text <- function(bytes) {
  rawToChar(unlist(bytes))
}

# R unzips a file that was cut short without complaint. A whole one ends with the size of its last
# member (RFC 1952), which cannot be more than was read.
check_unzipped <- function(path, size) {
  connection <- file(path, "rb", raw = TRUE)
  on.exit(close(connection))
  if (identical(readBin(connection, "raw", 2), as.raw(c(0x1f, 0x8b)))) {
    seek(connection, max(file.size(path) - 4, 0))
    if (sum(as.integer(readBin(connection, "raw", 4)) * 256^(0:3)) > size) {
      abort_litse(c("The gzip file is cut short.", i = "Copy or download it again."), "file")
    }
  }
}

abort_encoding <- function(problem) {
  abort_litse(
    c(
      "{problem}",
      i = "Save the file as UTF-8, or give its encoding: {.code encoding = \"windows-1252\"} for
           Excel's CSV, {.code encoding = \"UTF-16\"} for its Unicode text."
    ),
    "encoding"
  )
}

# Marks bytes that are not UTF-8, which matter only if they end up in a label.
valid_text <- function(text) {
  invalid <- !validUTF8(text)
  text[invalid] <- iconv(text[invalid], "latin1", "ASCII", sub = not_text())
  Encoding(text) <- "UTF-8"
  text
}

# Unicode's replacement character, as bytes that no locale will translate.
not_text <- function() {
  rawToChar(charToRaw("\ufffd"))
}

# The first lines that are not blank, and the byte at which each starts.
first_lines <- function(bytes, n = 100) {
  ends <- lengths(lapply(utils::head(bytes, 16), grepRaw, pattern = "\n", fixed = TRUE, all = TRUE))
  start <- as_text(utils::head(bytes, sum(cumsum(ends) < 8) + 1))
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
  lines <- gsub("^ +| +$| *([^\\w\" ]) *", "\\1", utils::head(lines, 5), perl = TRUE)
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
text_cells <- function(bytes, lines, first, sep, unused = NULL) {
  connection <- textConnection(lines$text[first:length(lines$text)])
  widths <- utils::count.fields(connection, sep, quote = "\"", comment.char = "")
  close(connection)
  width <- max(widths, 1, na.rm = TRUE)
  used <- !seq_len(width) %in% setdiff(unused, c(1, width)) | !identical(width, widths[[1]] + 0)

  # vroom takes the table's width from its first line, and says nothing when a quotation mark that
  # is never closed swallows the last ones. So the table goes between two lines of our own.
  edge <- charToRaw(paste0(paste(rep("edge", width), collapse = sep), "\n"))
  copy <- tempfile()
  on.exit(unlink(copy))
  connection <- file(copy, "wb")
  bytes <- skip_bytes(bytes, lines$at[[first]] - 1)
  for (piece in c(list(edge), bytes, list(charToRaw("\n"), edge))) {
    writeBin(unix_line_ends(piece), connection)
  }
  close(connection)
  types <- paste(ifelse(used, "c", "_"), collapse = "")
  cells <- or_unreadable(vroom_text(copy, types, delim = sep), "a table")
  check_rows(cells, width, sep)
  columns <- rep(list(character(nrow(cells) - 1)), width)
  columns[used] <- lapply(cells, `length<-`, nrow(cells) - 1)
  structure(columns, width = widths[[1]])
}

skip_bytes <- function(bytes, n) {
  over <- pmin(lengths(bytes), n - cumsum(lengths(bytes)) + lengths(bytes))
  bytes[over > 0] <- Map(utils::tail, bytes[over > 0], -over[over > 0])
  bytes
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
    tidy <- unguard_formulas(trimws(valid_text(odd), whitespace = "[\\h\\v\ufeff]"))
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
