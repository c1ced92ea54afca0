test_that("overlapping amplicons are pointed out", {
  loci <- c("c1-900-2000-1B", "c1-1000-1100-2", "c1-1500-2100-2", "c1-2200-2400-2", "c2-950-1200")
  path <- withr::local_tempfile(lines = c("sample,locus,allele", paste0("S,", rev(loci), ",a")))
  expect_message(litse_read(path), "2 amplicons overlap.*c1-1000-1100-2.*c1-900-2000-1B.*keep")
  expect_null(note_overlaps(loci[-1]))
  expect_null(note_overlaps(c("TA1", "chr1:100", NA)))
})
