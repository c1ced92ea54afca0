test_that("the best solutions are the true mixtures", {
  fit <- fit_toy(strains = toy_strains())
  best <- subset(tidy(fit), rank == 1)
  both <- merge(best, toy_mixtures(), by.x = c("sample", "haplotype"), by.y = c("sample", "strain"))
  expect_identical(nrow(both), nrow(best))
  expect_equal(both$proportion.x, both$proportion.y, tolerance = 1e-3)
})

test_that("the error is the mean squared residual over the panel", {
  obs <- toy_obs()
  obs$proportion <- obs$proportion + seq_len(nrow(obs)) / 1000
  fit <- fit_toy(obs)
  readings <- subset(augment(fit), sample == "S3")
  error <- subset(litse_solutions(fit), sample == "S3" & rank == 1)$error[1]
  expect_gt(error, 0)
  expect_equal(error, sum(readings$residual^2) / nrow(toy_loci()))
})

test_that("each sample's MOI has a whole posterior, whose mean is in glance()", {
  fit <- fit_toy(method = "joint")
  moi <- litse_moi(fit)
  expect_equal(c(rowsum(moi$probability, moi$sample)), rep(1, 6), tolerance = 1e-3)
  expect_equal(glance(fit)$mean_moi, 1.5, tolerance = 0.05)
})
