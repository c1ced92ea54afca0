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
  is_json <- grepl("^\\s*+(//.*|```.*|\\[)?\\s*[{]", start, perl = TRUE, useBytes = TRUE)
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

# Unzips a file, and gives a list of `each(piece)` for its pieces of UTF-8 bytes.
read_bytes <- function(path, encoding, head = FALSE, each = identity) {
  first <- TRUE
  checked <- function(piece) {
    if (length(grepRaw(as.raw(0), piece, fixed = TRUE)) > 0) {
      abort_encoding("The file has zero bytes in it: it is UTF-16, damaged, or not text.")
    }
    marked <- first && identical(piece[1:3], charToRaw("\ufeff"))
    first <<- FALSE
    each(if (marked) piece[-(1:3)] else piece)
  }
  if (encoding == "UTF-8") {
    return(map_pieces(path, head, checked))
  }
  bytes <- list(unlist(map_pieces(path, head, identity)))
  lapply(iconv(bytes, encoding, "UTF-8", sub = not_text(), toRaw = TRUE), checked)
}

# The `head` of a file is enough of it to hold eight lines, up to 16 MB.
map_pieces <- function(path, head, each) {
  connection <- or_unreadable(gzfile(path, "rb"), "text")
  on.exit(close(connection))
  results <- list()
  size <- lines <- 0
  repeat {
    piece <- or_unreadable(readBin(connection, "raw", if (head) 2^16 else 2^20), "text")
    results[[length(results) + 1]] <- each(piece)
    size <- size + length(piece)
    if (size > most_bytes) {
      abort_litse(c("There is over 2 GB of text.", i = "Split it into several files."), "limit")
    }
    if (length(piece) == 0) {
      check_unzipped(path, size)
      return(results)
    }
    if (head) {
      lines <- lines + sum(piece == charToRaw("\n"))
      if (lines >= 8 || size >= 2^24) {
        return(results)
      }
    }
  }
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

# Takes the characters of a regular expression's `class` off both ends. `trimws()` is quadratic in
# the length of a run of them.
trim <- function(text, class) {
  gsub(sprintf("^%1$s+|(?<!%1$s)%1$s++$", class), "", text, perl = TRUE)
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
