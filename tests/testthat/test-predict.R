example <- litse_example()
is_new <- example$obs$sample %in% unique(example$obs$sample)[1:6]
control <- litse_control(threads = 2)

pure <- function(sample, alleles) {
  data.frame(sample, locus = alleles$locus, allele = alleles$allele, proportion = 1)
}

test_that("new samples are phased under the names of a saved fit of any method", {
  truth <- subset(example$composition, sample %in% example$obs$sample[is_new])
  for (method in c("joint", "classic")) {
    fit <- fit_toy(example$obs[!is_new, ], strains = example$strains, method = method)
    fit <- unserialize(serialize(fit, NULL))
    best <- subset(tidy(predict(fit, example$obs[is_new, ], control = control)), rank == 1)
    expect_setequal(paste(best$sample, best$haplotype), paste(truth$sample, truth$strain))
  }
})

test_that("a new strain with new alleles gets a fresh name, and the old ones keep theirs", {
  fit <- fit_toy(example$obs, method = "joint")
  old <- litse_haplotypes(fit, haplotype = "H2")
  obs <- rbind(pure("new", transform(old, allele = "0")), pure("old", old[-1, ]))
  phased <- predict(fit, obs, control = control)
  calls <- split(litse_calls(phased), ~sample)
  expect_identical(unique(calls$new$allele), "0")
  expect_false(calls$new$haplotype[1] %in% litse_haplotypes(fit)$haplotype)
  expect_identical(calls$old[names(old)], old)
  expect_identical(lapply(all_tables(phased), names), lapply(all_tables(fit), names))
})

test_that("a strain keeps its name when new samples settle a locus that was in doubt", {
  alleles <- transform(subset(example$strains, strain == strain[1]), allele = "0")
  fit <- fit_toy(rbind(example$obs, pure("gap", alleles[-1, ])), method = "joint")
  calls <- litse_calls(predict(fit, pure("whole", alleles), control = control))
  expect_identical(unique(calls$allele), "0")
  expect_identical(calls$haplotype[1], litse_calls(fit, sample = "gap")$haplotype[1])
})

test_that("a vague strain's name does not pass to a haplotype that differs at many loci", {
  alleles <- transform(subset(example$strains, strain == strain[1]), allele = "0")
  fit <- fit_toy(rbind(example$obs, pure("gaps", alleles[-(1:6), ])), method = "joint")
  calls <- litse_calls(predict(fit, pure("whole", alleles), control = control))
  expect_identical(unique(calls$allele), "0")
  expect_false(calls$haplotype[1] %in% litse_haplotypes(fit)$haplotype)
})

test_that("a fit without scatter phases its own samples again", {
  fit <- fit_toy()
  phased <- predict(fit, toy_obs(), control = control)
  expect_identical(litse_samples(phased)[1:3], litse_samples(fit)[1:3])
})

test_that("loci that the fit lacks are named", {
  fit <- fit_toy()
  other <- pure("S1", list(locus = "L99", allele = "a"))
  expect_warning(
    phased <- predict(fit, rbind(toy_obs(), other), control = control), "L99",
    class = "litse_warning_loci"
  )
  expect_identical(phased, predict(fit, toy_obs(), control = control))
  expect_refusal(predict(fit, other), "panel", "L1")
  expect_refusal(predict(fit, newdata = other), "argument", "obs")
})
