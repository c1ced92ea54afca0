test_that("the summary fits on one screen, and names the worst sample and locus", {
  obs <- litse_example()$obs
  odd <- obs$locus == obs$locus[1]
  obs$proportion[odd] <- obs$proportion[odd] * rep_len(c(1, 1.7, 0.6), sum(odd))
  obs$proportion[obs$sample == obs$sample[1]] <- 0
  fit <- suppressWarnings(fit_toy(obs, method = "joint"))
  summary <- summary(fit)
  expect_identical(summary$worst_samples$sample[1], obs$sample[1])
  expect_identical(summary$worst_loci$locus[1], obs$locus[1])
  lines <- utils::capture.output(summary)
  expect_lte(length(lines), 24)
  expect_lte(max(nchar(lines)), 80)
  expect_output(print(fit), "40 samples at 24 loci.*1 empty")
})
