test_that("the example is the same every time, and leaves the random numbers alone", {
  withr::local_seed(1)
  before <- .Random.seed
  example <- litse_example()
  expect_identical(.Random.seed, before)
  expect_identical(withr::with_seed(2, litse_example()), example)
})

test_that("the example mixes the strains of Table 4.5", {
  example <- litse_example()
  strains <- example$strains
  expect_equal(dim(table(strains$strain, strains$locus)), c(9, 24))
  expect_equal(
    strains$allele[strains$locus == "TA40"],
    c("265", "280", "256", "250", "247", "250", "273", "267", "270")
  )
  expect_setequal(example$composition$strain, strains$strain)
  expect_length(unique(example$obs$sample), 40)
})
