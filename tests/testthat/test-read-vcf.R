vcf <- function(..., samples = "s t") {
  header <- paste("#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT", samples)
  c("##fileformat=VCFv4.2", gsub(" ", "\t", c(header, ...)))
}

test_that("depths are read wherever AD stands, and missing ones are left out", {
  obs <- read_lines_of(vcf(
    "1 100000 . A C,G . PASS . GT:AD 0/2:5,0,7 ./.:.",
    "1 200 . T G,<NON_REF> . . . GT:DP:AD 1/1:9:0,9,1 ./.",
    "1 300 . T . . PASS . AD:GT 4:0/0 3:0/0",
    "1 400 . T A . LowQual . GT:AD 0/1:1,1 0/1:1,1",
    "2 100 . C T . PASS . GT:AD 0/1:6,2 0/0:.,.",
    "2 100 . C G . PASS . GT:AD 0/1:6,1 0/0:0,0"
  ))
  expect_equal(rows_of(obs), c(
    "s 1:100000 A 5", "s 1:100000 G 7", "s 1:200 G 9", "s 1:300 T 4", "s 2:100 C 6", "s 2:100 T 2",
    "s 2:100 G 1", "t 1:300 T 3"
  ))
})

test_that("dense sites are thinned alike in every file, and a small panel is not", {
  sites <- function(pos, sample) vcf(sprintf("1 %d . A C . . . AD 3,4", pos), samples = sample)
  paths <- c(file_of(sites(1:2500 * 10, "s")), file_of(sites(2:2500 * 10, "t")))
  expect_message(obs <- litse_read(paths), "Thinned 2,500 sites")
  expect_equal(unique(obs$locus), c("1:10", "1:10010", "1:20010"))
  expect_equal(unique(obs$locus[obs$sample == "t"]), c("1:10010", "1:20010"))
  expect_equal(nrow(read_quietly(paths[1], thin = 0)), 5000)
  expect_equal(nrow(read_lines_of(sites(1:5, "s"))), 10)
  expect_equal(nrow(read_lines_of(sites(1:5, "s"), thin = 2)), 6)
})

test_that("a VCF that cannot be trusted is refused", {
  expect_refusal(read_lines_of(vcf("1 5 . A C . . . GT 0/1 0/0")), "file", "AD")
  expect_refusal(read_lines_of(vcf("1 5 . A C . . . AD 1,2 3")), "file", c("1:5", "\"t\""))
  expect_refusal(read_lines_of(vcf("1 5 . A C . . . AD 1,2")), "file", "each sample")
  expect_refusal(read_lines_of(vcf("1 5 . A C . . . AD 1,2 3,x")), "values", "\"x\"")
  expect_refusal(read_lines_of(vcf("1 x . A C . . . AD 1,2 3,4")), "file", "not a VCF record")
  expect_refusal(read_lines_of(vcf(samples = "s s")), "repeats", "\"s\"")
  expect_refusal(read_lines_of(vcf()), "file", "no sites")
})
