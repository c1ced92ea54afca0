methods <- c("joint", "classic", "imh")

test_that("every method gives tables of the same columns and types", {
  types <- lapply(methods, function(method) lapply(all_tables(fit_toy(method = method)), `[`, 0, ))
  expect_identical(types[[1]], types[[2]])
  expect_identical(types[[1]], types[[3]])
})

test_that("a fit repeats exactly on any number of threads, and leaves R's random numbers alone", {
  withr::local_seed(1)
  before <- .Random.seed
  for (method in methods) {
    alone <- litse_fit(toy_obs(), method = method, control = litse_control(threads = 1))
    expect_identical(fit_toy(method = method), alone)
  }
  expect_identical(.Random.seed, before)
})

test_that("samples that cannot be fitted get a status and one warning", {
  odd <- data.frame(
    sample = c("blank", "none", rep("{busy}", 3)), locus = "L1",
    allele = c("99", NA, "99", "102", "105"), proportion = c(0, NA, 0.5, 0.3, 0.2)
  )
  caught <- capture_warnings(fit <- fit_toy(rbind(toy_obs(), odd), control = list(max_moi = 2)))
  expect_length(caught, 1)
  expect_match(caught, "{busy}", fixed = TRUE)
  samples <- litse_samples(fit)
  expect_identical(samples$status, c(rep("ok", 6), "empty", "empty", "too_complex"))
  expect_identical(samples$moi[1:8], c(1L, 1L, 2L, 2L, 2L, 1L, NA, NA))
})

test_that("a fit with no solution at all still has its tables", {
  obs <- data.frame(sample = "S", locus = "L", allele = 1:3, reads = 5)
  expect_warning(fit <- fit_toy(obs, control = list(max_moi = 2)), class = "litse_warning_status")
  rows <- vapply(all_tables(fit), nrow, 1L)
  expect_equal(unname(rows[c("solutions", "calls", "frequencies", "samples")]), c(0, 0, 0, 1))
  expect_identical(nrow(litse_frequencies(fit, loci = "L")), 0L)
  expect_output(print(summary(fit)), "too_complex")
})

test_that("presence-only data give no proportions, and need the joint method", {
  obs <- toy_obs()[1:3]
  expect_refusal(fit_toy(obs, method = "classic"), "method", "joint")
  expect_refusal(fit_toy(obs, method = "best"), "argument", "imh")
  fit <- fit_toy(obs, method = "joint")
  expect_identical(unique(litse_solutions(fit)$proportion), NA_real_)
  expect_identical(unique(augment(fit)$residual), NA_real_)
})
