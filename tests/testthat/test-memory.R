test_that("a fit is refused only when the system has no room for it", {
  expect_silent(check_memory("classic", 100, 20))
  expect_error(check_memory("classic", 1e12, 1e4), "MB of memory", class = "litse_error_memory")
})
