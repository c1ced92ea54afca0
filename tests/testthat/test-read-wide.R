test_that("GeneMapper's columns may be in blocks or interleaved", {
  blocks <- c(
    "Sample File,Sample Name,Marker,Allele 1,Allele 2,Height 1,Height 2",
    "a.fsa,s,TA1,165,171,900,300", "a.fsa,s,TA2,OL,99,50,700", "b.fsa,t,TA1,165,165,80,80",
    "c.fsa,u,TA1,,,,"
  )
  interleaved <- c(
    "Sample,Marker,Allele#1,Size#1,Height#1,Allele#2,Size#2,Height#2",
    "s,TA1,165,165.2,900,171,170.8,300", "s,TA2,99,99.1,700", "t,TA1,165,165,80", "u,TA1,**,**,**"
  )
  wanted <- c("s TA1 165 900", "s TA1 171 300", "s TA2 99 700", "t TA1 165 80", "u TA1 NA 0")
  expect_equal(rows_of(read_lines_of(blocks)), wanted)
  expect_equal(rows_of(read_lines_of(interleaved)), wanted)
  rerun <- c(blocks, "d.fsa,s,TA1,165,,10,")
  expect_refusal(read_lines_of(rerun), "repeats", "replicates")
  expect_length(unique(read_lines_of(rerun, sample = "Sample File")$sample), 4)
  expect_refusal(read_lines_of(sub("Height 2", "Area 2", blocks)), "columns", "Allele 2")
})

test_that("AMPLseq's columns are split, whatever the sample's column is called", {
  rows <- c("s\t0\t7\t9", "t\t0\t0\t0")
  for (first in c("sample\t", "\t", "")) {
    obs <- read_lines_of(c(paste0(first, "CSP,.\tCSP,3T8I=AC\tAMA1,."), rows))
    expect_equal(rows_of(obs), c("s CSP 3T8I=AC 7", "s AMA1 . 9", "t CSP NA 0"))
  }
})
