test_that("rows keep the input's order, and its other columns when it is given", {
  obs <- transform(toy_obs(), height = proportion * 800, proportion = NULL, plate = "P1")
  fit <- fit_toy(obs)
  readings <- augment(fit)
  expect_equal(as.data.frame(readings[1:4]), obs[1:4])
  expect_equal(readings$observed, obs$height / 800)
  expect_equal(readings$fitted, readings$observed, tolerance = 1e-3)
  expect_identical(augment(fit, obs[c(9, 2), ])[-5], readings[c(9, 2), ])
})

test_that("a stray allele is the one that is likely false", {
  obs <- litse_example()$obs
  pure <- names(which.min(tapply(obs$proportion, obs$sample, function(x) mean(x < 1))))
  stray <- obs[match(pure, obs$sample), ]
  stray[c("allele", "proportion")] <- list("stray", 0.03)
  fit <- fit_toy(rbind(obs, stray), method = "joint")
  expect_identical(subset(augment(fit), false_probability > 0.5)$allele, "stray")
  loci <- litse_loci(fit)
  expect_identical(loci$locus[which.max(loci$false_rate)], stray$locus)
})
