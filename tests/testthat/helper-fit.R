# Three strains at four loci, and samples of them read without noise.
toy_strains <- function() {
  data.frame(
    strain = rep(c("A", "B", "C"), each = 4),
    locus = c("L1", "L2", "L3", "L10"),
    allele = c("99", "a", "x", "7", "102", "b", "x", "8", "105", "a", "y", "9")
  )
}

toy_mixtures <- function() {
  data.frame(
    sample = c("S1", "S2", "S3", "S3", "S4", "S4", "S5", "S5", "S10"),
    strain = c("A", "B", "A", "B", "A", "C", "A", "B", "A"),
    proportion = c(1, 1, 0.7, 0.3, 0.8, 0.2, 0.25, 0.75, 1)
  )
}

toy_obs <- function() {
  rows <- merge(toy_mixtures(), toy_strains())
  stats::aggregate(proportion ~ sample + locus + allele, rows, sum)
}

toy_loci <- function() {
  unique(toy_strains()[c("locus", "allele")])
}

toy_wide <- function() {
  loci <- toy_loci()
  wide <- stats::xtabs(proportion ~ paste(locus, allele) + sample, toy_obs())
  as.data.frame.matrix(wide[paste(loci$locus, loci$allele), ])
}

fit_toy <- function(obs = toy_obs(), ..., loci = NULL, method = "classic", control = list()) {
  litse_fit(loci, obs, method, ..., control = do.call(litse_control, c(control, threads = 2)))
}

# Every table of a fit, by name.
all_tables <- function(fit) {
  tables <- list(
    solutions = litse_solutions, calls = litse_calls, haplotypes = litse_haplotypes,
    frequencies = litse_frequencies, moi = litse_moi, samples = litse_samples, loci = litse_loci,
    alleles = litse_alleles, links = litse_links, trace = litse_trace, glance = glance
  )
  lapply(tables, function(table) table(fit))
}

# Expects a classed error whose message has each of `words`.
expect_refusal <- function(code, kind, words = character()) {
  error <- testthat::expect_error(code, class = paste0("litse_error_", kind))
  message <- gsub("\\s+", " ", cli::ansi_strip(conditionMessage(error)))
  for (word in words) {
    testthat::expect_match(message, word, fixed = TRUE)
  }
}
