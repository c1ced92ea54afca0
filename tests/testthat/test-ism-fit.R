withr::local_options(litse.threads = 2)

test_that("the interval ends where the likelihood has fallen far enough", {
  b <- ism_example("B")
  fit <- ism_fit(b, level = 0.9)
  expect_equal(coef(fit), c(theta = 4.089683), tolerance = 1e-6)
  ends <- ism_likelihood(b, unlist(tidy(fit)[c("conf.low", "conf.high")]))$log_likelihood
  expect_equal(glance(fit)$logLik - ends, rep(stats::qchisq(0.9, 1) / 2, 2), tolerance = 1e-6)
  expect_output(print(fit), "theta: 4.09 (90% likelihood interval", fixed = TRUE)
})

test_that("a sampled fit finds the exact estimate of the Ward data", {
  withr::local_seed(1)
  fit <- ism_fit(ism_read(ism_shared("ward.dat")))
  expect_equal(tidy(fit)$estimate, 4.8639, tolerance = 0.01)
  expect_output(print(fit), "mean_field, standard error")
})

test_that("a sample with no variation has an estimate of zero", {
  fit <- tidy(ism_fit(ism_data(c("ACGT", "ACGT"), ancestral = "ACGT")))
  expect_equal(unlist(fit[2:4]), c(0, 0, expm1(1.920729)), tolerance = 1e-5, ignore_attr = TRUE)
})

test_that("collapsed weights give no interval", {
  withr::local_seed(1)
  expect_warning(
    fit <- ism_fit(ism_example("B"), "stephens_donnelly", n_draws = 100),
    class = "litse_warning_collapsed"
  )
  expect_equal(tidy(fit)$conf.low, NA_real_)
  expect_output(print(fit), "not to be trusted")
})
