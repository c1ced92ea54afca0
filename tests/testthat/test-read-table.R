clean <- c(
  "sample,locus,allele,proportion", "007,L1,15.3,0.25", "007,L1,1E5,0.75", "Pf-01,NA,15.30,1"
)
wanted <- c("007 L1 15.3 0.25", "007 L1 1E5 0.75", "Pf-01 NA 15.30 1")

test_that("a table reads the same however it was saved", {
  variants <- list(
    clean = clean,
    tabs = gsub(",", "\t", clean),
    decimal_commas = sub(";0[.]", ";0,", gsub(",", ";", clean)),
    quoted = paste0("\"", gsub(",", "\",\"", clean), "\""),
    spaces = paste0(" ", gsub(",", " ,\u00a0", clean), " "),
    marked = c(paste0("\ufeff", toupper(clean[1])), clean[-1]),
    titled = c("Run 3, plate 2, by A. Person", "Sample,all", "", clean),
    excel = c("sep=,", paste0(clean, ",,"), ",,,,,"),
    blank_rows = c("", clean[1], "", clean[2], "  ", ",,,", clean[3:4], ""),
    loose_ends = c(clean[1], paste0(clean[-1], ",")),
    short_rows = c(paste0(clean[1], ",note"), paste0(clean[2], ",\"a,\nb\""), clean[3:4]),
    row_names = c(clean[1], paste0(1:3, ",", clean[-1])),
    joined = clean[c(1, 2, 1, 3, 4)],
    footer = c(clean, "Total,,,2", "Exported on Monday")
  )
  for (name in names(variants)) {
    expect_equal(rows_of(read_lines_of(variants[[name]])), wanted, label = name)
  }
  for (ends in list("\r\n", "\r", c("\n", "\r\n", "\r", ""))) {
    expect_equal(rows_of(read_quietly(file_of(clean, ends))), wanted)
  }
})

test_that("gzip is read, unless it is cut short", {
  path <- withr::local_tempfile()
  connection <- gzfile(path, "w")
  writeLines(c(clean, paste0("s", 1:2000, ",L1,a,1")), connection)
  close(connection)
  expect_equal(nrow(read_quietly(path)), 2003)
  expect_refusal(read_lines_of(readBin(path, "raw", 2000)), "file", "cut short")
})

test_that("another encoding matters only in a label, and is named", {
  encoded <- function(lines, to) {
    iconv(paste0(lines, "\n", collapse = ""), "UTF-8", to, toRaw = TRUE)[[1]]
  }
  noted <- encoded(paste0(clean, ",r\u00e9gion"), "latin1")
  expect_equal(rows_of(read_lines_of(noted)), wanted)
  lines <- sub("007", "S\u00e9", clean)
  for (encoding in c("windows-1252", "UTF-16")) {
    bytes <- encoded(lines, encoding)
    expect_refusal(read_lines_of(bytes), "encoding", encoding)
    expect_equal(read_lines_of(bytes, encoding = encoding)$sample[[1]], "S\u00e9")
  }
})

test_that("rows are never lost or shifted in silence", {
  expect_refusal(read_lines_of(sub("^007", "\"007", clean[-3])), "file", "quotation mark")
  expect_refusal(read_lines_of(sub("^007", "\"007", clean)), "labels", "more than one line")
  expect_refusal(read_lines_of(sub(",0[.]", ",0,", clean)), "file", "more cells")
  far <- c(clean, paste0("s", 1:200, ",L1,a,1"), "t,L1,a,0,5")
  expect_refusal(read_lines_of(far), "file", "more cells")
  expect_refusal(read_lines_of(sub("1E5", "#REF!", clean)), "labels", "#REF!")
  expect_refusal(read_lines_of(clean[1]), "file", "no rows")
  expect_refusal(read_lines_of(raw()), "file", "empty")
})

test_that("a workbook's table is found, and its numbers are as Excel shows them", {
  skip_if_not_installed("readxl")
  path <- test_path("fixtures", "workbook.xlsx")
  expect_equal(rows_of(read_quietly(path)), c("007 L1 15.3 1.234", "8025874217 L1 100000 850"))
  expect_refusal(litse_read(path, sheet = "Read me"), "file")
  expect_refusal(litse_read(path, sheet = "none"), "file", "none")
  expect_refusal(read_lines_of(readBin(path, "raw", 500)), "file", "workbook")
})

test_that("a very long run of spaces or digits in a cell is read or refused like a short one", {
  padded <- paste0("b,L,y", strrep(" ", 1e5), "z ,2")
  obs <- read_lines_of(c("sample,locus,allele,reads", "a,L,x,1", padded))
  expect_equal(nchar(obs$allele), c(1, 1e5 + 2))
  expect_no_warning(expect_true(is.nan(read_numbers(".", paste0(strrep(1, 1e5), "x"), "reads"))))
})
