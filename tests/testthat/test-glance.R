test_that("coef(), logLik() and glance() give the last iteration of the trace", {
  fit <- fit_toy()
  trace <- subset(litse_trace(fit), iteration == glance(fit)$iterations)
  values <- split(stats::setNames(trace$value, trace$term), trace$parameter)
  estimates <- coef(fit)
  for (name in c("p", "pi", "c")) {
    expect_equal(values[[name]][names(estimates[[name]])], estimates[[name]])
  }
  expect_equal(estimates$p[1:2], c(`1` = 0.5, `2` = 0.5), tolerance = 1e-3)
  expect_identical(c(logLik(fit)), unname(values$log_likelihood))
  expect_true(is.finite(stats::BIC(fit)))
})
