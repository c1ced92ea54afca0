test_that("the order of rows changes no table", {
  obs <- toy_obs()
  loci <- toy_loci()
  expected <- all_tables(fit_toy(obs))
  expect_identical(all_tables(fit_toy(obs[rev(seq_len(nrow(obs))), ])), expected)
  expect_identical(all_tables(fit_toy(obs, loci = loci[rev(seq_len(nrow(loci))), ])), expected)
})

test_that("wide tables, percentages, factors and other tools' names give the same fit", {
  obs <- toy_obs()
  loci <- toy_loci()
  expected <- litse_calls(fit_toy(obs))
  numbered <- with(loci, data.frame(match(locus, locus), locus, seq_along(locus), allele))
  names(numbered) <- paste0("V", 1:4)
  other <- stats::setNames(obs, c("specimen_name", "target_name", "seq", "reads"))
  other$reads <- other$reads * 500
  fits <- list(
    fit_toy(toy_wide(), loci = loci),
    fit_toy(as.matrix(toy_wide()) * 100, loci = numbered),
    fit_toy(tibble::as_tibble(lapply(obs, function(x) if (is.character(x)) factor(x) else x))),
    fit_toy(rbind(other, other))
  )
  for (fit in fits) {
    expect_equal(litse_calls(fit), expected)
  }
})

test_that("labels come back untouched, in a natural order", {
  latin <- iconv("\u00e9t\u00e9", "UTF-8", "latin1")
  labels <- c("007", "100%s {x}", "S2", "S10", "caf\u00e9", latin)
  obs <- data.frame(sample = rev(labels), locus = "sample", allele = c(1e5, 15.3), height = 3)
  fit <- fit_toy(obs)
  expect_identical(litse_samples(fit)$sample, labels)
  expect_identical(litse_alleles(fit)$allele, c("15.3", "100000"))
  expect_named(litse_calls(fit, wide = TRUE), c("sample", "haplotype", "proportion", "sample.1"))
})

test_that("labels that are numbers reach the engine as lengths", {
  panel <- code_input(NULL, toy_obs())$panel
  expect_identical(panel$loci, c("L1", "L2", "L3", "L10"))
  expect_identical(panel$lengths, c(99, 102, 105, NA, NA, NA, NA, 7, 8, 9))
})

test_that("bad long tables are refused, with the place", {
  obs <- toy_obs()
  expect_refusal(fit_toy(obs[0, ]), "empty")
  expect_refusal(fit_toy("obs.csv"), "obs", "litse_read")
  expect_refusal(fit_toy(obs[-2]), "columns", "locus")
  expect_refusal(fit_toy(data.frame(sample = 1, locus = 1, reads = 1)), "columns", "allele")
  expect_refusal(fit_toy(transform(obs, proportion = 0)), "empty")
  for (value in c(-1, Inf, 1e308)) {
    bad <- rbind(obs, data.frame(sample = "{odd}", locus = "L2", allele = "a", proportion = value))
    expect_refusal(fit_toy(bad), "values", c("{odd}", "L2"))
  }
  expect_refusal(fit_toy(rbind(obs, obs[1, ])), "repeats", obs$sample[1])
  expect_refusal(fit_toy(obs, loci = toy_loci()[-1, ]), "panel", c("99", "L1"))
  expect_refusal(fit_toy(obs, loci = toy_loci()[1]), "columns", "allele")
  expect_refusal(fit_toy(obs, loci = rbind(toy_loci(), NA)), "labels", "Row 11")
})

test_that("bad wide tables are refused, with the way out", {
  wide <- toy_wide()
  loci <- toy_loci()
  expect_refusal(fit_toy(wide), "wide", "loci")
  expect_refusal(fit_toy(wide[-1, ], loci = loci), "wide", c("9 rows", "10"))
  expect_refusal(fit_toy(t(wide), loci = loci), "wide", "transpose")
  expect_refusal(fit_toy(wide, loci = loci[c(1, 1:9), ]), "wide", "twice")
  expect_refusal(fit_toy(stats::setNames(wide, rep("S", 6)), loci = loci), "labels", "Column 2")
  wide$S4[2] <- -1
  expect_refusal(fit_toy(wide, loci = loci), "values", c("S4", "L2"))
})

test_that("input past a limit is refused", {
  many <- function(sample = 1, locus = 1, allele = 1) data.frame(sample, locus, allele, reads = 1)
  expect_refusal(fit_toy(many(sample = 0:1e5)), "limit", "100,000")
  expect_refusal(fit_toy(many(locus = 0:2e4)), "limit", "20,000")
  expect_refusal(fit_toy(many(allele = 0:1e4)), "limit", "10,000")
  expect_refusal(fit_toy(many(sample = 1:6000, locus = 1:6000)), "limit", "30,000,000")
})

test_that("known strains keep their names, and no other haplotype takes one", {
  strains <- toy_strains()
  strains$strain <- c(A = "3D7", B = "H1", C = "absent")[strains$strain]
  strains$allele[c(2, 9)] <- c(NA, "300")
  strains <- rbind(strains, data.frame(strain = "3D7", locus = "elsewhere", allele = "q"))
  fit <- fit_toy(strains = strains)
  expect_identical(litse_frequencies(fit)$haplotype[1:3], c("3D7", "H1", "H2"))
})

test_that("bad known strains are refused, and twins are named", {
  strains <- toy_strains()
  expect_refusal(fit_toy(strains = strains[-1]), "columns", "strain")
  expect_refusal(fit_toy(strains = transform(strains, strain = "A")), "strains", "L1")
  expect_refusal(fit_toy(strains = transform(strains, locus = tolower(locus))), "strains", "L1")
  expect_refusal(fit_toy(strains = transform(strains, allele = "?"), loci = toy_loci()), "panel")
  twins <- rbind(strains, transform(strains[1:4, ], strain = "A2"))
  expect_warning(fit_toy(strains = twins), "A2", class = "litse_warning_strains")
})

test_that("a label that is not text in its encoding is refused by name", {
  for (encoding in c("UTF-8", "bytes")) {
    label <- "Th\xe8s"
    Encoding(label) <- encoding
    obs <- data.frame(sample = c("a", label), locus = "L", allele = "x")
    expect_error(litse_fit(obs), "Th<e8>s", class = "litse_error_encoding")
  }
})

test_that("values of any size at one locus are fitted", {
  obs <- data.frame(sample = "a", locus = c(1, 1, 2, 2), allele = 1:2)
  obs$height <- c(1e300, 1e-300, 2, 1)
  for (method in c("joint", "classic", "imh")) {
    fit <- suppressWarnings(litse_fit(obs, method = method, control = litse_control(threads = 1)))
    best <- litse_calls(fit)
    expect_equal(sum(best$proportion[best$locus == "1"]), 1)
  }
})

test_that("two numbered loci of one name are not merged", {
  loci <- data.frame(a = c(1, 1, 2, 2), b = "L", c = c(1, 2, 1, 2), d = c("w", "x", "y", "z"))
  expect_error(litse_fit(loci, cbind(S1 = 1:4)), "two numbers", class = "litse_error_labels")
})
