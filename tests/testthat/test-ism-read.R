toy_files <- list(
  dat = c("0 1 2", "1 0 1"),
  tree = c("2 : 2 0", "1 : 1 0"),
  ms = c("ms 3 1 -t 1", "1 2 3", "", "//", "segsites: 2", "positions: 0.1 0.5", "01", "10", "01"),
  fasta = c(">ancestral", "ACGT", ">a one", "AC", "GA", ">b", "TCGT", ">c", "acga")
)

expect_toy <- function(data) {
  testthat::expect_equal(unname(data$sites), rbind(0:1, 1:0))
  testthat::expect_equal(data$counts, 2:1)
}

test_that("each format is recognised, under a title and among blank lines", {
  for (lines in toy_files) {
    expect_toy(ism_read_text(lines))
    expect_toy(ism_read_text(c("\ufeffMy data, 2nd run", "", paste0(" ", lines, " \r"), "# end")))
  }
})

test_that("a table is read as people save it", {
  expect_toy(ism_read_text(c("0\t1\t2.0", "1\t0\t1")))
  expect_toy(ism_read_text(c('"0";"1";"2";', ";;;", '"1";"0";"1";')))
  expect_toy(ism_read_text(c("01 2", "10 1")))
  expect_toy(ism_read_text(c("01", "10", "01")))
  expect_toy(ism_read_text(c("0 1", "1 0", "0 1")))
  expect_toy(ism_read_text(c("n,a,b", "2,0,1", "1,1,0")))
  expect_toy(ism_read_text(c("0.0e+00 1.0e+00 2.0e+00", "1.0e+00 0.0e+00 1.0e+00")))
  named <- ism_read_text(c("101, 250, Count", "0, 1, 2", "1, 0, 1"))
  expect_toy(named)
  expect_equal(colnames(named$sites), c("101", "250"))
})

test_that("a line that is wrong is named, even the first", {
  bad <- function(lines, message) {
    expect_error(ism_read_text(lines), message, class = "litse_error_ism_file")
  }
  bad(c("0 l 2", "1 0 1", "0 0 1"), "Line 1 is not")
  bad(c("a,b,count", "n/a,1,2", "1,0,1", "0,0,1"), "Line 2 is not")
  bad(c("a,b,count", "0,1,", "1,0,"), "no counts")
  bad(c("0;1;2.000", "1;0;1"), "Line 1 is not")
  bad(c("0,1,2", "", "1,,1"), "Line 3 is not")
  bad(c("0,1,2", "#N/A,0,1", "1,0,1"), "Line 2 is not")
  bad(c("0 1 2", "1 1"), "line 2 has 2")
  bad(c("2 : 2 0", "1 : 1"), "Line 2 is not")
  bad(c("0 2 : 2 0", "1 1 : 1 0"), "subpopulations")
  bad(utils::head(toy_files$ms, -1), "asks for 3")
  bad(toy_files$fasta[-(1:2)], "ancestral")
  bad("", "empty")
  expect_error(ism_read(tempdir()), "no file", class = "litse_error_ism_file")
})

test_that("one replicate of ms output is chosen, even one with no sites", {
  lines <- c(toy_files$ms, "", "//", "((1:0.1,2:0.1):0.2,3:0.3);", "segsites: 0")
  expect_error(ism_read_text(lines), "2 replicates")
  expect_toy(ism_read_text(lines, replicate = 1))
  expect_equal(ism_read_text(lines, replicate = 2)$counts, 3)
})

test_that("the ancestor of a FASTA file is a record or a sequence", {
  sample <- toy_files$fasta[-(1:2)]
  expect_toy(ism_read_text(c(sample, ">Pr reichenowi", "ACGT"), ancestral = "Pr"))
  expect_toy(ism_read_text(sample, ancestral = "ACGT"))
})

test_that("damaged files are read or get a classed error", {
  withr::local_seed(1)
  pool <- c(charToRaw("0129 \n\t,;:>/#-.ANe{%"), as.raw(c(0, 200, 255)))
  for (lines in rep(toy_files, 20)) {
    bytes <- charToRaw(paste0(lines, "\n", collapse = ""))
    bytes[sample(length(bytes), 2)] <- sample(pool, 2)
    path <- withr::local_tempfile()
    writeBin(bytes, path)
    expect_no_warning(read <- tryCatch(ism_read(path), litse_error = identity))
    expect_s3_class(read, c("ism_data", "litse_error"))
  }
})

test_that("Griffiths' form of the Ward data is the same sample as its table", {
  types <- function(name) vctrs::vec_sort(tidy(ism_read(ism_shared(name))))
  expect_equal(types("ward.tre"), types("ward.dat"))
})
