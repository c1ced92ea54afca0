test_that("a simulation obeys set.seed(), and has the shape of the example", {
  trial <- withr::with_seed(1, litse_simulate())
  expect_identical(withr::with_seed(1, litse_simulate()), trial)
  expect_false(identical(withr::with_seed(2, litse_simulate())$obs, trial$obs))
  expect_identical(lapply(trial, names), lapply(litse_example(), names))
})

test_that("without noise, the readings are the sums of the true proportions", {
  withr::local_seed(1)
  trial <- litse_simulate(30, 5, n_alleles = 2:6, siblings = 0.5, assay = litse_assay(Inf))
  held <- merge(trial$composition, trial$strains)
  implied <- stats::aggregate(proportion ~ allele + locus + sample, held, sum)
  expect_equal(as.data.frame(trial$obs), implied[names(trial$obs)])
  expect_equal(as.vector(table(trial$loci$locus)), 2:6)
  expect_match(trial$composition$strain, "sibling", all = FALSE)
})

test_that("the measure names the column", {
  withr::local_seed(1)
  obs <- function(measure) litse_simulate(3, assay = litse_assay(measure = measure))$obs
  expect_named(obs("presence"), c("sample", "locus", "allele"))
  expect_equal(sum(obs("height")$height), 3 * 20 * 1000)
  expect_true(rlang::is_integerish(obs("reads")$reads))
})

test_that("one's own panel keeps its labels and frequencies", {
  withr::local_seed(1)
  loci <- data.frame(
    locus = c("b", "a {x}", "b", "a {x}", "b"), allele = c("T", "50%", "G", "y", "C"),
    frequency = c(0.9, 1, 0.1, 0, 0)
  )
  trial <- litse_simulate(5, n_strains = 2, moi = 1, loci = loci)
  expect_setequal(trial$strains$allele, c("T", "G", "50%"))
  common <- trial$strains$strain[trial$strains$allele == "T"]
  expect_equal(trial$parameters$pi[[common]], 0.9)
  expect_error(litse_simulate(n_strains = 4, loci = loci), "4 distinct", class = "litse_error")
})

test_that("one's own strains keep their alleles, and their gaps are filled", {
  withr::local_seed(1)
  strains <- litse_example()$strains
  trial <- litse_simulate(5, strains = strains[-(1:3), ])
  expect_equal(nrow(merge(trial$strains, strains[-(1:3), ])), nrow(strains) - 3)
  expect_equal(nrow(trial$strains), nrow(strains))
  expect_equal(unname(trial$parameters$pi), rep(1 / 9, 9))
})

test_that("bad designs are refused, naming the cause", {
  refused <- function(cause, ...) expect_error(litse_simulate(...), cause, class = "litse_error")
  refused("`n_samples` must be a whole number", n_samples = 2.5)
  refused("cannot hold 4 strains", n_strains = 3)
  refused("`moi_weights`", moi_weights = c(1, 2))
  refused("`missing`.*20 loci", assay = litse_assay(missing = c(0, 0.1)))
  refused("litse_assay", assay = list())
  refused("too large", n_samples = 1e6, n_loci = 1000)
  strains <- data.frame(strain = c("x", "y"), locus = "L", allele = c("A", "C"))
  refused("no strain column", strains = strains[-1])
  refused("\"y\" is the same", strains = transform(strains, allele = "A"))
  refused("\"x\" has two alleles", strains = transform(strains, strain = "x"))
  refused("\"C\" of strain \"y\"", strains = strains, loci = strains[1, -1])
  refused("\"A\" of locus \"L\" twice", loci = strains[c(1, 1), -1])
  refused("lengths", strains = strains, moi = 1, assay = litse_assay(stutter = 0.1))
})
