test_that("an assay prints what sets it apart", {
  expect_output(print(litse_assay(stutter = 0.05)), "measure +proportion\n +stutter +0.05$")
})

test_that("a bad setting is refused by name", {
  expect_error(litse_assay(missing = 5), "`missing`.*at most 1", class = "litse_error_argument")
  expect_error(litse_assay(floor = NA_real_), "`floor`", class = "litse_error_argument")
  expect_error(litse_assay(depth = c(1, 2)), "`depth` must be a number", class = "litse_error")
  expect_error(litse_assay(concentration = "high"), "`concentration`", class = "litse_error")
})
