loci <- c("1,A,1,23", "1,A,2,034", "2,B,1,9")
proportions <- c("0.25,1.0", "0.75,0", "1,0")
read_pair <- function(proportions, loci) read_lines_of(proportions, loci = file_of(loci))

test_that("the dissertation's two files become one long table", {
  wanted <- c("S1 A 23 0.25", "S1 A 034 0.75", "S1 B 9 1", "S2 A 23 1", "S2 A 034 0", "S2 B 9 0")
  expect_equal(rows_of(read_pair(proportions, loci)), wanted)
  european <- chartr(",.", ";,", proportions)
  expect_equal(rows_of(read_pair(european, chartr(",", ";", loci))), wanted)
  titled <- read_pair(c("Run 1", "x,y", proportions), c("n,locus,m,allele", loci))
  expect_equal(rows_of(titled), sub("S2", "y", sub("S1", "x", wanted)))
})

test_that("one sample is enough", {
  expect_equal(read_pair(c("0.25", "0.75", "1"), loci)$proportion, c(0.25, 0.75, 1))
  expect_equal(read_pair(c("0,2", "0,8", "1,0"), chartr(",", ";", loci))$proportion, c(0.2, 0.8, 1))
})

test_that("alleles that share a name stay apart, as in Figure 5.1", {
  obs <- read_pair(proportions, sub("034", "23", loci))
  expect_equal(obs$allele[1:3], c("23 (1)", "23 (2)", "9"))
})

test_that("files that do not match are refused", {
  expect_refusal(read_pair(proportions[-1], loci), "file", c("2 rows", "3 alleles"))
  expect_refusal(read_pair(loci, proportions), "file", "four cells")
  expect_refusal(read_lines_of(proportions), "columns", "loci")
})
