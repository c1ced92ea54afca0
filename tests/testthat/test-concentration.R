test_that("with two alleles, the likelihood and its maximum are those of a beta distribution", {
  withr::local_seed(1)
  x <- stats::rbeta(30, 31, 71)
  beta <- function(c) sum(stats::dbeta(x, 0.3 * c + 1, 0.7 * c + 1, log = TRUE))
  heights <- 500 * cbind(x, 1 - x)
  profile <- litse_concentration(heights, c(0.3, 0.7), at = c(0, 10, 300))
  expect_equal(profile$log_likelihood, c(beta(0), beta(10), beta(300)))
  best <- stats::optimise(beta, c(1, 1000), maximum = TRUE)$maximum
  expect_equal(litse_concentration(heights, c(0.3, 0.7))$concentration, best, tolerance = 1e-4)
})

test_that("readings and proportions that do not match are refused", {
  expect_error(litse_concentration(cbind(1, 2), c(0.3, 0.3)), "sum to 1", class = "litse_error")
  expect_error(litse_concentration(cbind(1, 0), c(0.3, 0.7)), "above 0", class = "litse_error")
  expect_error(litse_concentration(cbind(1, 2, 3), c(0.3, 0.7)), "2 col", class = "litse_error")
})
