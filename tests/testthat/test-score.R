# Haplotypes are words, one letter a locus, and samples are vectors of them.
spelt <- function(...) {
  samples <- list(...)
  words <- unique(unlist(samples))
  alleles <- unlist(strsplit(words, ""))
  list(
    strains = data.frame(
      strain = rep(words, nchar(words)), locus = sequence(nchar(words)),
      allele = replace(alleles, alleles == "?", NA)
    ),
    composition = data.frame(
      sample = rep(names(samples), lengths(samples)), strain = unlist(samples)
    )
  )
}

test_that("the measures are those of Examples 3.2 to 3.5", {
  true <- c("ABADC", "BAACE", "BBCDC")
  proposed <- spelt(
    h1 = true, h2 = c("ABADC", "BACCE"), h3 = c(true, "BBCDE"),
    h4 = c("AAADC", "ABADC", "BAACE", "BBCDE")
  )
  scores <- litse_score(proposed, spelt(h1 = true, h2 = true, h3 = true, h4 = true))
  expect_equal(scores$correct, c(TRUE, FALSE, FALSE, FALSE))
  expect_equal(scores$correct_rank, c(1, NA, NA, NA))
  expect_equal(scores$recall, c(1, 1 / 3, 1, 2 / 3))
  expect_equal(scores$precision, c(1, 1 / 2, 3 / 4, 1 / 2))
  expect_equal(scores$proportional_recall, c(1, 0.8, 1, 2.8 / 3))
  expect_equal(scores$proportional_precision, c(1, 0.9, 0.95, 0.9))
})

test_that("a gap counts against the answer but not the truth, and no answer scores 0", {
  scores <- litse_score(spelt(a = "AZ", b = "A?", x = "AB"), spelt(a = "A?", b = "AB", c = "AB"))
  expect_equal(scores$sample, c("a", "b", "c"))
  expect_equal(scores$correct, c(TRUE, FALSE, FALSE))
  expect_equal(scores$proportional_recall, c(1, 0.5, 0))
})

test_that("a fit's ranks and parameters agree with a count by hand", {
  withr::local_seed(1)
  truth <- litse_simulate(25, 6, moi = 2:3, assay = litse_assay(50))
  control <- litse_control(threads = 1, max_solutions = Inf, mi = 3)
  fit <- litse_fit(truth$loci, truth$obs, "classic", control = control)
  spell <- function(alleles, by) c(tapply(alleles, by, paste, collapse = " "))
  as_set <- function(words) paste(sort(words), collapse = "+")
  called <- with(litse_haplotypes(fit), spell(allele, haplotype))
  real <- with(truth$strains, spell(allele, strain))

  true_sets <- with(truth$composition, tapply(real[strain], sample, as_set))
  sets <- with(litse_solutions(fit), tapply(called[haplotype], list(sample, rank), as_set))
  ranks <- vapply(names(true_sets), function(s) match(true_sets[[s]], sets[s, ]), 1L)
  expect_equal(litse_score(fit, truth)$correct_rank, unname(ranks))
  expect_equal(sum(litse_score(fit, truth, "solution")$correct), sum(!is.na(ranks)))

  pi <- coef(fit)$pi
  gap <- tapply(c(pi, -truth$parameters$pi), c(called[names(pi)], real), sum)
  scores <- litse_score(fit, truth, "parameter")
  expect_equal(scores$l2[2], sqrt(sum(gap^2)))
  expect_equal(scores$renkonen[2], 1 - sum(abs(gap)) / 2)
  expect_equal(scores$l2[3], sqrt(sum((coef(fit)$c - 50)^2)))
  path <- litse_score(fit, truth, "iteration")
  expect_equal(path[path$iteration == max(path$iteration), -1], scores)
})

test_that("a truth that does not fit is refused", {
  truth <- spelt(a = "AB")
  expect_error(litse_score(truth, truth$strains), "list of", class = "litse_error_input")
  expect_error(litse_score(spelt(b = "AB"), truth), "no sample", class = "litse_error_input")
  expect_error(litse_score(truth, truth, "parameter"), "needs a fit", class = "litse_error_input")
  truth$composition$strain <- "other"
  expect_error(litse_score(truth, truth), "\"other\" of sample", class = "litse_error_input")
})

test_that("a truth labelled by numbers is matched to its fit", {
  obs <- data.frame(sample = 1e5, locus = 1:2, allele = 2e5, proportion = 1)
  truth <- list(
    strains = data.frame(strain = "x", obs[c("locus", "allele")]),
    composition = data.frame(sample = 1e5, strain = "x")
  )
  fit <- litse_fit(obs, control = litse_control(threads = 1))
  expect_true(litse_score(fit, truth)$correct)
})
