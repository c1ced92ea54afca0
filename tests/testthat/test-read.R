test_that("the message says what was found", {
  path <- file_of(c("sample,locus,allele,reads", "s,l,a,1", "s,l,a,2", "t,l,a,", "u,l,NA,NA"))
  expect_message(
    obs <- litse_read(path),
    paste(
      "Read long data: 3 samples, 1 locus, reads. Summed 1 repeated row.",
      "Found 1 allele with no amount. Found 1 sample with no reading."
    ),
    fixed = TRUE
  )
  expect_equal(rows_of(obs), c("s l a 3", "t l a NA", "u l NA 0"))
})

test_that("users can name their columns", {
  path <- file_of(c("Plate 1", "Patient,Gene,Variant,N", "p,g,v,3", "p,g,w,4"))
  expect_refusal(litse_read(path), "columns", c("Patient", "allele", basename(path)))
  read <- function(...) {
    litse_read(path, sample = "patient", locus = "Gene", allele = "Variant", ...)
  }
  expect_message(read(), "If \"N\" holds amounts")
  expect_equal(suppressMessages(read(reads = "N"))$reads, c(3, 4))
})

test_that("several files are read as one", {
  reads <- file_of(c("sample,locus,allele,reads", "s,l,a,1"))
  more <- file_of(c("specimen_name,target_name,seq,reads", "s,l,a,2", "t,l,a,4"))
  expect_equal(rows_of(read_quietly(c(reads, more))), c("s l a 3", "t l a 4"))
  expect_refusal(litse_read(c(reads, example_file("genemapper.txt"))), "file", "height")
  expect_refusal(litse_read(c(reads, reads)), "argument", "twice")
})

test_that("bad arguments are refused", {
  path <- example_file("amplseq.tsv")
  expect_refusal(litse_read("no {such} file"), "file", "no {such} file")
  expect_refusal(litse_read(tempdir()), "file")
  expect_refusal(litse_read(data.frame()), "argument", "path")
  bad <- list(sep = "ab", decimal = ";", encoding = "none", thin = -1, sample = 1, sheet = NA)
  for (name in names(bad)) {
    expect_refusal(do.call(litse_read, c(path, bad[name])), "argument", name)
  }
})

test_that("damaged files give a table or a classed error", {
  withr::local_seed(1)
  junk <- c(charToRaw("\"\n\r\t,;:.-{}[]9e "), as.raw(c(0, 0xe9)))
  names <- c(
    "mad4hatter.tsv", "genemapper.txt", "amplseq.tsv", "microsatellites.csv", "pmo.json",
    "snps.vcf", "proportions.csv"
  )
  for (name in rep(names, each = 6)) {
    bytes <- readBin(example_file(name), "raw", 1e5)
    bytes[sample(length(bytes), 2)] <- sample(junk, 2)
    loci <- if (name == "proportions.csv") example_file("loci.csv")
    result <- tryCatch(read_quietly(file_of(bytes), loci), litse_error = identity)
    expect_s3_class(result, c("tbl_df", "litse_error"))
  }
})

test_that("real files read to their totals", {
  folder <- test_path("..", "..", "..", "shared", "data", "formats")
  skip_if_not(dir.exists(folder), "The real files are not beside the package.")
  skip_if_not_installed("readxl")
  totals <- function(name, ...) {
    obs <- read_quietly(file.path(folder, name), ...)
    c(length(unique(obs$sample)), length(unique(obs$locus)), sum(obs[["reads"]]))
  }
  expect_equal(totals("tessema-field.tsv.gz"), c(82, 100, 159649309))
  expect_equal(totals("tessema-pmo.json.gz"), c(124, 100, 219953144))
  expect_equal(totals("mad4hatter-field.txt.gz"), c(2592, 81, 753021429))
  expect_equal(totals("namibia-microsatellites.xlsx"), c(2585, 26, 0))
  expect_equal(totals("deploid-example.vcf.gz", thin = 0)[1:2], c(4, 18570))
})
