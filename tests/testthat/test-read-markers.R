test_that("loci are told from facts about the samples", {
  lines <- c(
    "Region,ID,Age,Seen,AS1,Ara,AS3,TA4,Density", "N,s,120,01/02/2020,176;173,99,0,150,200",
    "S,t,7,03/02/2020,NA,102,88; 91,150,300", "S,u,9,03/02/2020,,,,,"
  )
  wanted <- c(
    "s AS1 176", "s AS1 173", "s Ara 99", "s TA4 150", "t Ara 102", "t AS3 88", "t AS3 91",
    "t TA4 150", "u AS1 NA"
  )
  for (mark in c(";", "/", "|")) {
    expect_equal(rows_of(read_lines_of(gsub(";", mark, lines))), wanted)
  }
  doubtful <- sub("Density", "Load", lines)
  expect_refusal(read_lines_of(doubtful), "ambiguous", c("Load", "markers"))
  expect_equal(rows_of(read_lines_of(doubtful, markers = c("AS1", "Ara", "AS3", "TA4"))), wanted)
  expect_refusal(read_lines_of(sub("102", "fail", lines[c(1:3, 2)])), "repeats", "\"s\"")
  expect_refusal(read_lines_of(sub("176;173", "176;fail;170", lines)), "ambiguous", "fail")
})

test_that("alleles may be letters, or zero where they are not sizes", {
  expect_equal(
    rows_of(read_lines_of(c("sample,town,k76,k220", "s,X,A/T,A", "t,Y,T,T"))),
    c("s k76 A", "s k76 T", "s k220 A", "t k76 T", "t k220 T")
  )
  expect_equal(read_lines_of(c("sample,snp1,snp2", "s,0;1,0;1", "t,0,1"))$allele[5], "0")
})

test_that("a row of data is not taken for a header or a comment", {
  obs <- read_lines_of(c("ID,Study,Kind,TA1", "# 1,a,patient,165;171;174", "# 2,b,control,165"))
  expect_equal(obs$sample, c("# 1", "# 1", "# 1", "# 2"))
})

test_that("a locus spread over numbered columns is not taken for several", {
  lines <- c("ID,TA1_1,TA1_2,TA81_1,TA81_2", "s,165,171,118,121")
  expect_refusal(read_lines_of(lines), "ambiguous", "numbered alleles")
})
