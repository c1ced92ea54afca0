write_quietly <- function(fit, ..., dir = withr::local_tempdir(.local_envir = parent.frame())) {
  suppressMessages(litse_write(fit, dir, ...))
  dir
}

read_back <- function(dir, name, ...) {
  sep <- if (endsWith(name, ".csv")) "," else "\t"
  utils::read.csv(file.path(dir, name), sep = sep, check.names = FALSE, encoding = "UTF-8", ...)
}

fit <- fit_toy()

test_that("every table reads back whole", {
  dir <- write_quietly(fit)
  tables <- all_tables(fit)
  tables$haplotypes <- litse_haplotypes(fit, wide = TRUE)
  expect_true(all(tables$solutions$haplotype %in% tables$haplotypes$haplotype))
  for (name in names(tables)) {
    classes <- vapply(tables[[name]], function(column) class(column)[[1]], "")
    back <- read_back(dir, paste0(name, ".csv"), colClasses = classes)
    expect_equal(as.list(back), as.list(tables[[name]]), ignore_attr = TRUE, tolerance = 1e-14)
  }
})

test_that("nothing is replaced unasked, and a failure leaves nothing behind", {
  dir <- withr::local_tempdir()
  writeLines("mine", file.path(dir, "moi.csv"))
  expect_refusal(litse_write(fit, dir), "exists", c("moi.csv", "overwrite"))
  unwritable <- list(a.csv = data.frame(x = 1), `no/such.csv` = data.frame(x = 1))
  expect_refusal(write_tables(unwritable, dir, FALSE, NULL), "file")
  expect_equal(list.files(dir, all.files = TRUE, no.. = TRUE), "moi.csv")
  expect_equal(readLines(file.path(dir, "moi.csv")), "mine")
  write_quietly(fit, overwrite = TRUE, dir = dir)
  expect_named(read_back(dir, "moi.csv"), names(litse_moi(fit)))
  expect_refusal(litse_write(fit, file.path(dir, "moi.csv")), "file")
  expect_refusal(litse_write(fit, dir, "excel"), "argument", "format")
})

test_that("labels stay text in a spreadsheet, and come back as they were", {
  labels <- c("=A1", "+1", "-x", "@a", "'=A1", "-1", "007", "a,\"b\"", "\u00e9")
  obs <- data.frame(sample = labels, locus = "L", allele = labels, reads = 9)
  dir <- write_quietly(fit_toy(obs))
  written <- read_back(dir, "samples.csv", colClasses = "character")$sample
  expect_setequal(written, c(paste0("'", labels[1:5]), labels[-(1:5)]))
  strains <- read_quietly(file.path(dir, "strains.csv"))
  expect_setequal(rows_of(strains), paste0(labels, "_1 L ", labels))
})

test_that("PGEcore's tables hold each best solution", {
  dir <- write_quietly(fit, "pgecore")
  coi <- read_back(dir, "pgecore_coi.tsv")
  expect_named(coi, c("specimen_name", "coi"))
  expect_equal(coi$coi, as.vector(table(toy_mixtures()$sample)[coi$specimen_name]))
  phased <- read_back(dir, "pgecore_phased.tsv")
  expect_named(
    phased, c("specimen_name", "target_name", "seq", "gt_id", "posterior_est", "phase_id")
  )
  expect_equal(nrow(unique(phased[c("gt_id", "target_name", "seq")])), 3 * 4)
  for (rows in split(phased, phased$specimen_name)) {
    expect_equal(rows$phase_id, as.integer(factor(rows$gt_id)))
    expect_length(unique(rows$posterior_est), 1)
  }
})

test_that("each strain becomes a sample with one allele a locus", {
  strains <- read_back(write_quietly(fit, "dcifer"), "strains.csv")
  expect_equal(c(table(strains$sample, strains$locus)), rep(1, 9 * 4))
  mixed <- strains[strains$specimen == "S3" & strains$locus == "L1", ]
  expect_equal(rows_of(mixed[c("sample", "allele")]), c("S3_1 99", "S3_2 102"))
  calls <- litse_calls(fit)
  calls$probability <- c(0.5, rep(1, nrow(calls) - 1))
  expect_equal(which(is.na(single_strains(calls, 0.9)$allele)), 1)
})

test_that("hmmIBD's file is in the genome's order, and its key decodes it", {
  expect_refusal(write_quietly(fit, "hmmibd"), "argument", c("L1", "positions"))
  positions <- data.frame(
    locus = c("L1", "L2", "L3", "L10"), chromosome = c(10, 2, 2, 1), position = c(5, 1e5, 7, 9)
  )
  dir <- write_quietly(fit, "hmmibd", positions = positions)
  codes <- read_back(dir, "hmmibd.txt")
  expect_equal(rows_of(codes[1:2]), c("1 9", "2 7", "2 100000", "10 5"))
  key <- read_back(dir, "hmmibd_alleles.csv")
  expect_equal(merge(cbind(codes[1:2], code = codes$S2_1), key)$allele, c("8", "102", "b", "x"))
  expect_message(
    sites <- locus_positions(positions$locus, positions[-1, ], NULL), "leaves out \"L1\""
  )
  expect_equal(sites$locus, c("L10", "L3", "L2"))
})

test_that("hmmIBD gets positions from names, and no more than eight alleles", {
  obs <- data.frame(sample = 1:10, locus = "Pf3D7_07_v3-403507-403717-1A", allele = 1:10, reads = 9)
  codes <- read_back(write_quietly(fit_toy(obs), "hmmibd"), "hmmibd.txt")
  expect_equal(unlist(codes, use.names = FALSE), c(7, 403507, 0:7, -1, -1))
})

test_that("a guess at a locus that was not read is written as missing", {
  obs <- expand.grid(sample = 1:8, locus = c("chr1:100", "chr2:100"), reads = 100)
  obs$allele <- c(1:8, rep(1:2, 4))
  dir <- write_quietly(fit_toy(obs[-16, ], method = "joint"), c("dcifer", "hmmibd"))
  strains <- read_back(dir, "strains.csv")
  expect_identical(unique(strains$locus[strains$specimen == 8]), "chr1:100")
  codes <- read_back(dir, "hmmibd.txt")
  expect_identical(names(codes)[codes[2, ] == -1], "8_1")
})

test_that("old links do not outlast a fit that has too many to write", {
  dir <- write_quietly(fit)
  obs <- data.frame(sample = 1:10001, locus = "L", allele = "a", reads = 1)
  expect_warning(
    write_quietly(fit_toy(obs, method = "imh"), overwrite = TRUE, dir = dir),
    class = "litse_warning_limit"
  )
  expect_false(file.exists(file.path(dir, "links.csv")))
})
