withr::local_options(litse.threads = 2)

test_that("the toy data have the report's likelihood", {
  curve <- ism_likelihood(ism_example("toy"), c(1, 1.22))
  expect_named(curve, c("theta", "log_likelihood", "se", "ess", "method"))
  expect_equal(exp(curve$log_likelihood), c(11 / 216, 0.05195701), tolerance = 1e-7)
  expect_equal(as.list(curve[1, 3:5]), list(se = 0, ess = NA_real_, method = "exact"))
})

test_that("the reference values are met to nine digits", {
  known <- utils::read.csv(ism_shared("exact.csv"))
  # dev/bench-ism.R checks the Ward data at every theta.
  known <- known[known$dataset != "ward" | known$theta == 4.8, ]
  for (rows in split(known, known$dataset)) {
    data <- ism_read(ism_shared(paste0(rows$dataset[1], ".dat")))
    curve <- ism_likelihood(data, rows$theta, "exact")
    expect_lt(max(abs(curve$log_likelihood - log(rows$likelihood))), 1e-9)
  }
})

test_that("the mean-field sampler keeps most of its draws on real data", {
  withr::local_seed(1)
  ward <- ism_likelihood(ism_read(ism_shared("ward.dat")), 4.8, "mean_field")
  expect_gt(ward$ess, 7000)
  expect_lt(abs(ward$log_likelihood - log(8.99115867219e-20)), 4 * ward$se)
  k550 <- ism_likelihood(ism_read(ism_shared("k550.dat")), 5)
  expect_equal(k550$method, "mean_field")
  expect_gt(k550$ess, 3500)
})

test_that("samplers obey set.seed() on any number of threads", {
  b <- ism_example("B")
  for (method in c("stephens_donnelly", "hobolth", "marginals", "mean_field")) {
    run <- function(seed, threads) {
      withr::with_seed(seed, ism_likelihood(b, 3:4, method, 4000, driving = 4, threads = threads))
    }
    curve <- run(1, 1)
    expect_identical(run(1, 2), curve)
    expect_false(identical(run(2, 1), curve))
    error <- curve$log_likelihood - log(c(3.88261437226e-10, 5.00830000198e-10))
    expect_lt(max(abs(error) / curve$se), 4)
  }
})

test_that("a star of unlike tips is refused by exact, and answered by auto", {
  withr::local_seed(1)
  star <- ism_star(30, sites = rep(1:4, c(24, 10, 4, 2)), counts = rep(c(1, 1, 2, 1, 5), 8))
  expect_error(ism_likelihood(star, 20, "exact"), "e\\+\\d+", class = "litse_error_too_large")
  curve <- ism_likelihood(star, c(20, 20), n_draws = 1000)
  expect_lt(max(curve$se), 0.06)
  expect_lt(abs(diff(curve$log_likelihood)), 4 * sqrt(sum(curve$se^2)))
})

test_that("collapsed weights claim no precision", {
  withr::local_seed(1)
  expect_warning(
    curve <- ism_likelihood(ism_example("B"), c(4, 500), "mean_field", driving = 4),
    "theta = 500",
    class = "litse_warning_collapsed"
  )
  expect_equal(is.finite(curve$se), c(TRUE, FALSE))
})

test_that("a long run reports its progress, and can be stopped", {
  run <- function() ism_likelihood(ism_example("B"), 4, "mean_field", n_draws = 1e9)
  expect_equal(tryCatch(run(), litse_progress = function(at) at$step), "Computing the likelihood")
})

test_that("bad arguments are named", {
  toy <- ism_example("toy")
  expect_error(ism_likelihood(diag(2), 1), "ism_data", class = "litse_error_argument")
  expect_error(ism_likelihood(toy, c(1, NA)), "theta", class = "litse_error_argument")
  expect_error(ism_likelihood(toy, 0), "theta", class = "litse_error_argument")
  expect_error(ism_likelihood(toy, 1, "fast"), "mean_field", class = "litse_error_argument")
  expect_error(ism_likelihood(toy, 1, n_draws = 5), "n_draws", class = "litse_error_argument")
})
