test_that("impossible settings are refused by name", {
  bad <- list(
    threads = 0, seed = 1.5, progress = NA, max_moi = 13, max_solutions = 0, smnc = "20", hmnc = 19,
    mfl = 1:2, am = -1, mer = NaN, mi = Inf, qvd = NULL, min_proportion = 1
  )
  for (name in names(bad)) {
    expect_refusal(do.call("litse_control", bad[name]), "control", name)
  }
})

test_that("edited settings are checked again", {
  control <- litse_control()
  control$max_moi <- 99
  expect_refusal(litse_fit(toy_obs(), control = control), "control", "max_moi")
  expect_refusal(litse_fit(toy_obs(), control = list(colour = 1)), "control")
})

test_that("threads come from the setting, the option, or the check's limit, in that order", {
  withr::local_envvar("_R_CHECK_LIMIT_CORES_" = "TRUE")
  withr::local_options(litse.threads = NULL)
  expect_identical(choose_threads(), 2L)
  withr::local_options(litse.threads = 1)
  expect_identical(c(choose_threads(), choose_threads(3)), c(1L, 3L))
})

test_that("there is no progress bar while knitting", {
  withr::local_options(knitr.in.progress = TRUE, rlang_interactive = NULL)
  expect_false(choose_progress())
  expect_true(choose_progress(TRUE))
})
