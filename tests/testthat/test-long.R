test_that("each tool's column names give the same table", {
  values <- list(sample = "s", locus = "l", allele = "a", reads = 5, other = "x")
  headers <- list(
    c(sample = "sampleID", locus = "locus", other = "allele", allele = "pseudo_cigar"),
    c(sample = "SampleID", locus = "Locus", other = "ASV", allele = "PseudoCIGAR", reads = "Reads"),
    c(
      sample = "sample_name", locus = "target_name", other = "pseudocigar_unmasked",
      allele = "pseudocigar_masked"
    ),
    c(sample = "specimen_name", locus = "target_name", allele = "seq"),
    c(sample = "specimen_id", locus = "target_id", allele = "seq", reads = "read_count"),
    c(
      sample = "s_Sample", locus = "p_name", allele = "h_popUID", other = "c_AveragedFrac",
      reads = "c_ReadCnt"
    ),
    c(other = "SampleName", sample = "SampleID", locus = "MarkerID", allele = "Haplotype"),
    c(sample = "specimen_id", locus = "target_id", allele = "target_value", reads = "target_count"),
    c(sample = " SAMPLE ", locus = "Locus", allele = "allele", other = "haplotype")
  )
  for (header in headers) {
    header <- c(header, c(reads = "reads")[!"reads" %in% names(header)])
    data <- stats::setNames(as.data.frame(values[names(header)]), header)
    expect_equal(as_long(data)$obs, tibble::as_tibble(values[1:4]))
  }
})

test_that("columns that are missing or in doubt are refused", {
  data <- data.frame(sample = "s", locus = "l", allele = "a", reads = 1, height = 2)
  expect_refusal(as_long(data), "columns", c("reads", "height"))
  expect_equal(as_long(data, c(height = "Height"))$measure, "height")
  expect_refusal(as_long(data[2:4]), "columns", "no sample column")
  expect_refusal(as_long(data, c(reads = "depth")), "columns", "depth")
})

test_that("numbers that are labels are written out in full", {
  expect_equal(as_labels(c(1e5, 8025874217, 15.3, NA)), c("100000", "8025874217", "15.3", NA))
  expect_equal(as_labels(numeric()), character())
})

test_that("repeated reads are summed, presence is kept once, and proportions are refused", {
  data <- data.frame(sample = "s", locus = "l", allele = c("a", "b", "a", "a", "c"))
  long <- as_long(cbind(data, reads = c(NA, 2, 4, 8, NA)))
  expect_equal(long$obs$reads, c(12, 2, NA))
  expect_equal(long$row, c(1, 2, 1, 1, 3))
  expect_equal(long$repeats, 2)
  expect_equal(as_long(data)$obs$allele, c("a", "b", "c"))
  expect_refusal(as_long(cbind(data, proportion = 0.2)), "repeats", c("\"s\"", "\"l\"", "\"a\""))
})

test_that("a reading with no label is refused", {
  data <- data.frame(sample = "s", locus = "l", allele = c("a", "b"), reads = 1)
  for (role in c("sample", "locus", "allele")) {
    bad <- data
    bad[[role]][2] <- NA
    expect_refusal(as_long(bad), "labels", paste("Row 2 has no", role))
  }
})

test_that("numbers are read as people write them, and never guessed", {
  parse <- function(text, measure, ...) as_amounts(text, measure, list(sample = "s"), ...)
  expect_equal(parse(c("0,25", "1", "7,5E-01", "n/a"), "proportion"), c(0.25, 1, 0.75, NA))
  expect_equal(parse(c("25%", "1.000"), "proportion"), c(0.25, 1))
  for (text in c("12,345", "12.345", "12 345", "12345.0")) {
    expect_equal(parse(c(text, "7"), "reads"), c(12345, 7))
  }
  expect_equal(parse(c("1.234,5", "7"), "height"), c(1234.5, 7))
  expect_refusal(parse(c("1.234", "7"), "height"), "ambiguous", "decimal")
  expect_equal(parse(c("1.234", "7"), "height", decimal = ","), c(1234, 7))
  for (text in c("0x10", "Inf", "1e999", "-1", "about 5", "1,2,3")) {
    expect_refusal(parse(text, "reads"), "values", text)
  }
})
