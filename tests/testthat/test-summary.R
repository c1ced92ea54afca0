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

test_that("labels are printed whole", {
  obs <- transform(toy_obs(), locus = paste0("Pf3D7_08_v3-1375025-1375284-", locus))
  summary <- summary(fit_toy(obs))
  expect_output(print(summary), summary$worst_loci$locus[1], fixed = TRUE)
})

test_that("loci that few samples were read at are pointed out", {
  obs <- subset(toy_obs(), locus != "L3" | sample == "S1")
  expect_output(print(fit_toy(obs, method = "joint")), "1 locus was read in under half")
  expect_false(any(grepl("Note", utils::capture.output(fit_toy()))))
})
