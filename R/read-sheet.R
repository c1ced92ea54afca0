is_workbook <- function(path) {
  signature <- paste(or_unreadable(readBin(path, "raw", 4), "text"), collapse = "")
  signature %in% c(xlsx = "504b0304", xls = "d0cf11e0")
}

# The cells of a workbook's sheet as a list of columns: the sheet asked for, or else the one whose
# header is most like a table of alleles.
sheet_cells <- function(path, options) {
  rlang::check_installed("readxl", "to read Excel workbooks.")
  sheets <- options$sheet %||% or_unreadable(readxl::excel_sheets(path), "a workbook")
  if (length(sheets) > 1) {
    scores <- vapply(sheets, function(sheet) {
      max(-1, header_scores(first_rows(read_sheet(path, sheet, n_max = 100)), options$chosen))
    }, 1)
    sheets <- sheets[scores == max(scores)]
  }
  if (length(sheets) > 1) {
    abort_litse(
      c(
        "Sheets {.val {sheets}} could each hold the alleles.",
        i = "Choose one: {.code sheet = \"{sheets[[1]]}\"}."
      ),
      "ambiguous"
    )
  }
  columns <- read_sheet(path, sheets)
  if (length(first_rows(columns)) == 0) {
    abort_litse("Sheet {.val {sheets}} is empty.", "file")
  }
  columns
}

read_sheet <- function(path, sheet, n_max = Inf) {
  cells <- or_unreadable(what = "a workbook", readxl::read_excel(
    path, sheet,
    col_names = FALSE, col_types = "list", n_max = n_max, progress = FALSE, .name_repair = "minimal"
  ))
  if (nrow(cells) > 0) tidy_cells(lapply(unname(cells), cells_as_text))
}

# Numbers come out as Excel shows them, to 15 digits: it stores 15.3 as 15.300000000000001.
cells_as_text <- function(cells) {
  text <- character(length(cells))
  date <- vapply(cells, is.object, TRUE)
  number <- vapply(cells, is.double, TRUE) & !date
  text[date] <- format(.POSIXct(as.double(unlist(cells[date])), "UTC"))
  text[number] <- as_labels(as.double(unlist(cells[number])))
  text[!date & !number] <- as.character(unlist(cells[!date & !number]))
  replace(text, is.na(text), "")
}

first_rows <- function(columns) {
  rows <- seq_len(min(100, length(columns[[1]])))
  lapply(rows, function(row) vapply(columns, `[[`, "", row))
}
