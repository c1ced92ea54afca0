sites <- data.frame(sample = paste0("S", c(1:5, 10)), site = rep(c("b", "a"), each = 3))

test_that("classic frequencies are shares of the strains, with Jeffreys' interval", {
  frequencies <- litse_frequencies(fit_toy())[1:3, ]
  expect_identical(frequencies$haplotype, c("H1", "H2", "H3"))
  expect_equal(frequencies$frequency, c(5, 3, 1) / 9, tolerance = 1e-3)
  expect_equal(frequencies$prevalence, c(5, 3, 1) / 6, tolerance = 1e-3)
  lower <- stats::qbeta(0.025, c(5.5, 3.5, 1.5), c(4.5, 6.5, 8.5))
  expect_equal(frequencies$lower, lower, tolerance = 1e-3)
})

test_that("groups list every short haplotype, with its alleles", {
  table <- litse_frequencies(fit_toy(), by = sites, loci = c("L3", "L2"))
  table <- table[table$haplotype != "y-b", ]
  expect_identical(table$site, rep(c("a", "b"), each = 3))
  expect_identical(table$haplotype, paste(table$L3, table$L2, sep = "-"))
  expect_equal(table$frequency, c(0.6, 0.2, 0.2, 0.5, 0.5, 0), tolerance = 1e-3)
  expect_identical(unique(table$samples), 3L)
  expect_gt(table$upper[6], 0.2)
})

test_that("one group is the whole, and one locus gives the allele frequencies", {
  fit <- fit_toy(method = "joint")
  whole <- litse_frequencies(fit)
  expect_equal(litse_frequencies(fit, by = transform(sites, site = 1))[names(whole)], whole)
  expect_equal(sum(whole$frequency) + glance(fit)$unseen, 1)
  alleles <- subset(litse_alleles(fit), locus == "L1")
  short <- litse_frequencies(fit, loci = "L1")
  expect_equal(short$frequency, alleles$frequency[match(short$L1, alleles$allele)])
})

test_that("metadata that do not fit the samples are named", {
  fit <- fit_toy()
  expect_warning(table <- litse_frequencies(fit, sites[-1, ]), "S1", class = "litse_warning_by")
  expect_identical(unique(table$site), c("a", "b", NA))
  expect_refusal(litse_frequencies(fit, rbind(sites, c("S1", "c"))), "repeats", "S1")
  expect_refusal(litse_frequencies(fit, sites[1]), "columns")
  expect_refusal(litse_frequencies(fit, transform(sites, sample = 1:6)), "labels")
  expect_refusal(litse_frequencies(fit, "site"), "by")
  expect_refusal(litse_frequencies(fit, loci = "L4"), "labels", "L4")
})

test_that("imputed loci are no evidence of a frequency", {
  obs <- data.frame(sample = 1:60, locus = "common", allele = c("a", "b"), reads = 100)
  rare <- data.frame(sample = 1:4, locus = "rare", allele = c("x", "y"), reads = 100)
  obs <- rbind(obs, rare, list(5, "rare", "x", 0), list(6, "lone", "z", 9))
  fit <- fit_toy(obs, method = "joint")
  for (loci in list("rare", c("common", "rare"))) {
    table <- litse_frequencies(fit, loci = loci)[1:2, ]
    expect_identical(table$samples_read, c(4L, 4L))
    expect_true(all(table$lower < 0.2 & table$upper > 0.8))
  }
  table <- litse_frequencies(fit, data.frame(sample = 1:60, late = 1:60 > 4), "rare")
  expect_identical(table$samples_read, ifelse(table$late, 0L, 4L))
  for (estimate in table[c("frequency", "lower", "upper", "prevalence")]) {
    expect_identical(is.na(estimate), table$late)
  }
  expect_refusal(litse_frequencies(fit, loci = c("rare", "lone")), "argument", "lone")
})

test_that("every strain of a best solution has a frequency, however noisy the data", {
  withr::local_seed(3)
  assay <- litse_assay(concentration = 15, missing = 0.3, false_rate = 0.1, floor = 0.03)
  obs <- litse_simulate(80, n_loci = 20, n_alleles = 2, n_strains = 200, assay = assay)$obs
  fit <- suppressWarnings(fit_toy(obs, method = "joint"))
  best <- subset(litse_solutions(fit), rank == 1)
  expect_identical(setdiff(best$haplotype, litse_frequencies(fit)$haplotype), character())
})
