stored <- list.files(test_path("fixtures"), "^fit-.*[.]rds$", full.names = TRUE)

test_that("there is a stored fit of each method in the present format", {
  wanted <- sprintf("fit-%s-%d.rds", c("joint", "classic", "imh"), fit_format)
  expect_identical(setdiff(wanted, basename(stored)), character())
})

for (path in stored) {
  test_that(paste("every table opens", basename(path)), {
    fit <- readRDS(path)
    tables <- all_tables(fit)
    expect_identical(lapply(tables, `[`, 0, ), lapply(all_tables(fit_toy()), `[`, 0, ))
    expect_true(all(vapply(tables, nrow, 1L) > 0))
    readings <- augment(fit)
    expect_lt(mean(abs(readings$residual)), 0.05)
    by <- data.frame(sample = tables$samples$sample, site = c("a", "b"))
    expect_equal(sum(litse_frequencies(fit, by, tables$loci$locus[1:2])$frequency), 2)
    expect_named(coef(fit)$c, tables$loci$locus)
    expect_output(print(summary(fit)), "8 samples at 6 loci")
    phased <- predict(fit, readings[1:4], control = litse_control(threads = 2))
    expect_identical(litse_samples(phased)$sample, tables$samples$sample)
  })
}

test_that("a fit from a newer format, or no fit at all, is refused", {
  fit <- fit_toy()
  fit[c("format", "version")] <- list(fit_format + 1L, "9.0.0")
  for (open in list(litse_calls, litse_links, glance, print, summary, coef, augment, predict)) {
    expect_refusal(open(fit), "format", c("9.0.0", "Update"))
  }
  expect_refusal(litse_calls(toy_obs()), "fit", "litse_fit")
})

test_that("a damaged fit is an error, and no crash", {
  fit <- fit_toy()
  fit$population$carriages$sample[1] <- 1000L
  expect_refusal(litse_links(fit), "engine")
  fit$population <- NULL
  expect_refusal(litse_links(fit), "engine", "damaged")
})

test_that("rounding carries no probability past 1", {
  withr::local_seed(1)
  for (n in rep(2:7, 3)) {
    obs <- expand.grid(sample = seq_len(n), locus = c("L1", "L2"), allele = c("a", "b", "c"))
    obs <- transform(subset(obs, locus == "L1" | allele == "a"), height = stats::runif(4 * n))
    fit <- suppressWarnings(fit_toy(obs, method = "joint", control = list(max_moi = 3)))
    expect_lte(max(litse_moi(fit)$probability, litse_alleles(fit)$frequency, fit$fitted), 1)
  }
})
