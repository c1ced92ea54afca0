# Samples of one strain each. a and b hold the same strain; e was not read at ama1.
dna_fit <- function() {
  obs <- data.frame(
    sample = c("a", "a", "b", "b", "c", "c", "d", "d", "e"),
    locus = c(rep(c("ama1", "ms"), 4), "ms"),
    allele = c("ACGA", "101", "ACGA", "101", "ACGA", "104", "TCGT", "107", "110"),
    reads = 1000
  )
  litse_fit(obs, control = litse_control(threads = 2))
}

test_that("each distinct strain that was read counts once", {
  expect_message(data <- ism_alleles(dna_fit(), "ama1", "ACGT"), "Left out 1 strain")
  expect_equal(vctrs::vec_sort(tidy(data)), tidy(ism_example("toy")))
})

test_that("a locus must be in the fit, and be DNA", {
  fit <- dna_fit()
  expect_error(ism_alleles(fit, "csp", "ACGT"), "csp", class = "litse_error")
  expect_error(ism_alleles(fit, "ms", "ACGT"), "must be DNA", class = "litse_error_ism_data")
})
