skip_if_not_installed("ggplot2")
withr::local_options(litse.threads = 2)

test_that("a curve is drawn with a band of two standard errors", {
  withr::local_seed(1)
  curve <- ism_likelihood(ism_example("A"), 1:4, "hobolth", n_draws = 1000, driving = 2)
  band <- ggplot2::layer_data(ggplot2::autoplot(curve, log = FALSE), 1)
  expect_equal(band$ymax, exp(curve$log_likelihood) * (1 + 2 * curve$se))
})

test_that("a fit is drawn with its estimate and interval", {
  fit <- ism_fit(ism_example("A"))
  plot <- ggplot2::autoplot(fit)
  expect_equal(10^ggplot2::layer_data(plot, 4)$xintercept, fit$estimate)
  expect_equal(10^ggplot2::layer_data(plot, 5)$xintercept, fit$interval)
})

test_that("a network has an arrow for each event, and a line for each sequence", {
  plot <- ggplot2::autoplot(ism_network(ism_example("toy")))
  expect_equal(nrow(ggplot2::layer_data(plot, 1)), 8)
  expect_equal(nrow(ggplot2::layer_data(plot, 2)), 15)
  large <- ggplot2::autoplot(ism_network(ism_example("B")))
  expect_equal(nrow(ggplot2::layer_data(large, 2)), 2285)
})
