test_that("a locus that was not read is imputed, and says so", {
  obs <- subset(toy_obs(), !(sample == "S10" & locus == "L2"))
  fit <- fit_toy(obs)
  imputed <- subset(litse_calls(fit), source == "imputed")
  expect_identical(c(imputed$sample, imputed$locus, imputed$allele), c("S10", "L2", "a"))
  expect_identical(litse_loci(fit)$samples_read, c(6L, 5L, 6L, 6L))
  expect_identical(litse_samples(fit)$loci_read, c(4L, 4L, 4L, 4L, 4L, 3L))
})

test_that("long, wide and chosen calls agree with the haplotypes", {
  fit <- fit_toy(method = "joint")
  calls <- litse_calls(fit)
  expect_identical(nrow(merge(calls, litse_haplotypes(fit))), nrow(calls))
  expect_identical(c(t(litse_calls(fit, wide = TRUE)[-(1:3)])), calls$allele)
  expect_identical(c(t(litse_haplotypes(fit, wide = TRUE)[-1])), litse_haplotypes(fit)$allele)
  expect_identical(litse_calls(fit, sample = "S4"), calls[calls$sample == "S4", ])
  expect_identical(litse_haplotypes(fit, haplotype = "H1")$allele, toy_strains()$allele[1:4])
  expect_refusal(litse_calls(fit, sample = "S6"), "labels", "S6")
})
