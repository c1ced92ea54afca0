# The accuracy figures that the yardstick's run.R does not print, on its data.
#
# Usage: Rscript dev/check-accuracy.R [SHARED_DIR [SUITE ...]] [--seed=N] [--repeats=N]
#
# `coverage` is the share of 95% intervals that hold the true frequency, among the `strains` that
# were listed and spelt right. A link is a pair of samples that share a strain. `unseen` is
# glance()'s, beside the true frequency of the strains that were not listed (`unlisted`) and of
# those that no sample drew (`undrawn`).

library(litse)
dev <- new.env()
source("dev/helpers.R", dev)

shared <- dev$shared_folder()
data_dir <- file.path(shared, "data")
yardstick <- dev$read_yardstick(file.path(shared, "yardstick"))

# The yardstick's data sets lack the true frequencies, so these wrappers add them.
local({
  draw_mixtures <- yardstick$draw_mixtures
  observe <- yardstick$observe
  yardstick$draw_mixtures <- function(n, moi_probs, strain_freqs, ...) {
    mixtures <- draw_mixtures(n, moi_probs, strain_freqs, ...)
    structure(mixtures, frequencies = proportions(strain_freqs))
  }
  yardstick$observe <- function(haplotypes, n_alleles, mixtures, ...) {
    population <- data.frame(
      strain = paste0("T", seq_len(nrow(haplotypes))),
      spelling = apply(haplotypes, 1, function(alleles) paste0("a", alleles, collapse = " ")),
      frequency = attr(mixtures, "frequencies")
    )
    c(observe(haplotypes, n_alleles, mixtures, ...), list(population = population))
  }
})

count_frequencies <- function(fit, set) {
  listed <- litse_frequencies(fit)
  spelling <- do.call(paste, litse_haplotypes(fit, wide = TRUE, haplotype = listed$haplotype)[-1])
  population <- set$population
  true <- population$frequency[match(spelling, population$spelling)]
  c(
    strains = sum(!is.na(true)), misspelt = sum(is.na(true)),
    covered = sum(listed$lower <= true & true <= listed$upper, na.rm = TRUE),
    unseen = glance(fit)$unseen, unlisted = 1 - sum(true, na.rm = TRUE),
    undrawn = sum(population$frequency[!population$strain %in% set$composition$strain])
  )
}

count_links <- function(fit, set) {
  pairs <- merge(set$composition, set$composition, by = "strain")
  true <- unique(paste(pairs$sample.x, pairs$sample.y)[pairs$sample.x < pairs$sample.y])
  links <- litse_links(fit)
  listed <- unique(paste(links$sample_1, links$sample_2))
  c(true_links = length(true), listed_links = length(listed), right_links = sum(listed %in% true))
}

check_suite <- function(suite) {
  set.seed(dev$option("seed", 1))
  sets <- replicate(dev$option("repeats", 1), yardstick$suites[[suite]](data_dir), simplify = FALSE)
  counts <- sapply(do.call(c, sets), function(set) {
    fit <- dev$fit_quietly(set$loci, set$obs)
    c(count_frequencies(fit, set), count_links(fit, set))
  })
  total <- as.list(rowSums(counts))
  data.frame(
    suite, total[c("strains", "misspelt")], coverage = total$covered / total$strains,
    link_precision = total$right_links / total$listed_links,
    link_recall = total$right_links / total$true_links,
    as.list(round(rowMeans(counts)[c("unseen", "unlisted", "undrawn")], 3))
  )
}

check_mixtures <- function() {
  set <- yardstick$read_data_set(file.path(data_dir, "tessema-mixtures"))
  mixed <- set$composition$sample[duplicated(set$composition$sample)]
  no_controls <- set
  no_controls$obs <- set$obs[set$obs$sample %in% mixed, ]
  measure <- function(set, ...) {
    suppressWarnings(yardstick$measure(list(set), ..., real = TRUE), "litse_warning_status")
  }
  figures <- rbind(
    "tessema" = measure(set),
    "true strains given" = measure(set, strains = set$strains),
    "pure controls left out" = measure(no_controls)
  )
  figures[c("samples", "exact", "recall", "allele", "moi", "sure_wrong")]
}

chosen <- dev$words()[-1]
if (length(chosen) == 0) chosen <- c(setdiff(names(yardstick$suites), "large"), "tessema")
simulated <- setdiff(chosen, "tessema")
if (length(simulated) > 0) dev$show(do.call(rbind, lapply(simulated, check_suite)))
if ("tessema" %in% chosen) dev$show(check_mixtures(), row_names = TRUE)
