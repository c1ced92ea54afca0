# Times litse beside StrainFacts and DEploid in one run, on the yardstick's data, and scores them by
# its measures. A peer takes part if its command (sfacts, dEploid) is on the PATH.
#
# Usage: Rscript dev/bench-peers.R YARDSTICK_DIR [--seed=N] [SUITE ...]
#
# Every tool gets one thread. `cpu` is user plus system seconds; a peer's leaves out the time that
# it takes to start. `ratio` is that time over litse's.

dev <- new.env()
source("dev/helpers.R", dev)
words <- dev$words()
if (length(words) == 0) stop("name the yardstick's folder", call. = FALSE)
seed <- as.integer(dev$option("seed", 1))
chosen <- if (length(words) > 1) words[-1] else c("barcode", "clonal", "amplicon", "tessema")

data_dir <- file.path(words[1], "..", "data")
yardstick <- dev$read_yardstick(words[1])

Sys.setenv(OMP_NUM_THREADS = 1, MKL_NUM_THREADS = 1, OPENBLAS_NUM_THREADS = 1)

# The peers need read counts, so proportions become reads at this depth.
assumed_depth <- 1000
# The peers give every sample some of each strain. Below this share it counts as absent.
least_share <- 0.02

# Runs a program, and gives its CPU seconds.
run <- function(command, ...) {
  log <- tempfile()
  arguments <- shQuote(c(...))
  seconds <- dev$cpu_seconds(status <- system2(command, arguments, stdout = log, stderr = log))
  if (status != 0) stop(command, " failed:\n", paste(readLines(log), collapse = "\n"))
  seconds
}

write_tsv <- function(table, path) {
  write.table(table, path, sep = "\t", quote = FALSE, row.names = FALSE)
}

# The peers take two-allele sites. A SNP is one site; at any other locus, each allele is a site of
# its own against the rest. `alt` and `ref` are reads, sites by samples.
as_sites <- function(set) {
  obs <- set$obs
  reads <- if (is.null(obs$reads)) round(obs$proportion * assumed_depth) else obs$reads
  alleles <- unique(rbind(set$loci, obs[c("locus", "allele")]))
  row <- vctrs::vec_match(obs[c("locus", "allele")], alleles)
  alt <- tapply(reads, list(factor(row, seq_len(nrow(alleles))), obs$sample), sum, default = 0)
  depth <- rowsum(alt, alleles$locus)[alleles$locus, ]
  snp <- table(alleles$locus)[alleles$locus] == 2
  is_site <- as.vector(!snp | duplicated(alleles$locus))
  list(alleles = alleles, is_site = is_site, alt = alt[is_site, ], ref = (depth - alt)[is_site, ])
}

# A sample's calls from a peer's `genotypes` (sites by strains, from 0 to 1) and their `shares`.
# Strains with one haplotype are merged.
as_calls <- function(sample, genotypes, shares, sites) {
  alleles <- sites$alleles
  support <- matrix(0.5, nrow(alleles), length(shares))
  support[sites$is_site, ] <- genotypes
  rows <- split(seq_len(nrow(alleles)), alleles$locus)
  best <- apply(support, 2, function(s) vapply(rows, function(r) r[which.max(s[r])], 1L))
  haplotype <- apply(best, 2, paste, collapse = " ")
  shares <- ave(shares, haplotype, FUN = sum)
  kept <- which(!duplicated(haplotype) & shares >= min(least_share, max(shares)))
  data.frame(
    sample = sample,
    haplotype = rep(kept, each = length(rows)),
    proportion = rep(proportions(shares[kept]), each = length(rows)),
    alleles[as.vector(best[, kept]), ],
    probability = NA_real_
  )
}

# Each tool gives list(calls, cpu), or NULL if it is not installed or not made for such data.

fit_litse <- function(set) {
  control <- litse::litse_control(threads = 1, progress = FALSE)
  cpu <- dev$cpu_seconds(fit <- litse::litse_fit(set$loci, set$obs, control = control))
  list(calls = litse::litse_calls(fit), cpu = cpu)
}

# Its defaults and its manual's seed, told 1.5 times the true number of strains.
fit_strainfacts <- function(set) {
  if (!nzchar(Sys.which("sfacts"))) {
    return(NULL)
  }
  withr::local_dir(withr::local_tempdir())
  sites <- as_sites(set)
  cells <- expand.grid(
    position = seq_len(nrow(sites$alt)), sample = seq_len(ncol(sites$alt)),
    allele = c("alt", "ref")
  )
  write_tsv(cbind(cells[c(2, 1, 3)], metagenotype = c(sites$alt, sites$ref)), "reads.tsv")
  strains <- ceiling(1.5 * length(unique(set$composition$strain)))

  cpu <- run("sfacts", "fit", "--tsv", "-s", strains, "--seed", 0, "reads.tsv", "fit.nc")
  run("sfacts", "dump", "fit.nc", "--genotype", "genotype.tsv", "--community", "community.tsv")
  genotypes <- xtabs(genotype ~ position + strain, read.delim("genotype.tsv"))
  shares <- xtabs(community ~ strain + sample, read.delim("community.tsv"))
  calls <- lapply(seq_len(ncol(shares)), function(i) {
    as_calls(colnames(sites$alt)[i], genotypes, as.vector(shares[, i]), sites)
  })
  list(calls = do.call(rbind, calls), cpu = cpu - run("sfacts", "--help"))
}

# Its defaults, one sample at a time, with the samples' mean allele frequencies and no panel. It is
# made for SNPs alone.
fit_deploid <- function(set) {
  sites <- as_sites(set)
  if (!nzchar(Sys.which("dEploid")) || any(table(sites$alleles$locus) > 2)) {
    return(NULL)
  }
  withr::local_dir(withr::local_tempdir())
  places <- data.frame(CHROM = "chr1", POS = seq_len(nrow(sites$alt)))
  frequency <- rowMeans(sites$alt / (sites$alt + sites$ref), na.rm = TRUE)
  write_tsv(cbind(places, PLAF = frequency), "plaf.tsv")

  fits <- lapply(colnames(sites$alt), function(sample) {
    write_tsv(cbind(places, reads = sites$ref[, sample]), "ref.tsv")
    write_tsv(cbind(places, reads = sites$alt[, sample]), "alt.tsv")
    cpu <- run(
      "dEploid", "-ref", "ref.tsv", "-alt", "alt.tsv", "-plaf", "plaf.tsv", "-noPanel",
      "-seed", 1, "-o", "fit"
    )
    genotypes <- as.matrix(read.delim("fit.classic.hap")[-(1:2)])
    shares <- scan(text = tail(readLines("fit.classic.prop"), 1), quiet = TRUE)
    list(calls = as_calls(sample, genotypes, shares, sites), cpu = cpu - run("dEploid", "-help"))
  })
  list(calls = do.call(rbind, lapply(fits, `[[`, "calls")), cpu = sum(sapply(fits, `[[`, "cpu")))
}

# The yardstick is lenient on real data, whose truth was itself measured.
score <- function(calls, set, real) {
  best <- data.frame(sample = unique(calls$sample), probability = NA)
  leniency <- if (real) list(agreement = 0.98, min_share = 0.025)
  samples <- do.call(yardstick$score_samples, c(list(calls, best, set), leniency))$samples
  colMeans(samples[c("exact", "recall", "allele", "moi")])
}

bench_suite <- function(suite) {
  set.seed(seed)
  real <- suite == "tessema"
  set <- if (real) {
    yardstick$read_data_set(file.path(data_dir, "tessema-mixtures"))
  } else {
    yardstick$suites[[suite]](data_dir)[[1]]
  }
  tools <- list(litse = fit_litse, StrainFacts = fit_strainfacts, DEploid = fit_deploid)
  fits <- Filter(length, lapply(tools, function(tool) tool(set)))
  figures <- t(sapply(fits, function(fit) {
    c(score(fit$calls, set, real), cpu = fit$cpu, ratio = fit$cpu / fits$litse$cpu)
  }))
  data.frame(suite, tool = names(fits), round(figures, 3))
}

cat("seed", seed, "\n")
# Loads litse before the clock starts, as the peers' start is left out too.
invisible(fit_litse(litse::litse_example()))
for (suite in chosen) print(bench_suite(suite), row.names = FALSE)
