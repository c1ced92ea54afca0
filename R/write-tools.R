# The tables that other tools take.

# As PGEcore's wrapper of malaria.em gives them: `posterior_est` belongs to a sample's whole set of
# haplotypes, and `phase_id` ranks `gt_id` within the sample.
pgecore_tables <- function(fit, calls) {
  solutions <- litse_solutions(fit)
  best <- solutions[solutions$rank == 1, ]
  gt_id <- match(best$haplotype, unique(best$haplotype))
  phase_id <- stats::ave(gt_id, best$sample, FUN = vctrs::vec_rank)
  strain <- vctrs::vec_match(calls[c("sample", "haplotype")], best[c("sample", "haplotype")])
  samples <- best[!duplicated(best$sample), ]
  list(
    pgecore_coi.tsv = vctrs::data_frame(specimen_name = samples$sample, coi = samples$moi),
    pgecore_phased.tsv = vctrs::data_frame(
      specimen_name = calls$sample, target_name = calls$locus, seq = calls$allele,
      gt_id = gt_id[strain], posterior_est = best$probability[strain], phase_id = phase_id[strain]
    )
  )
}

# Each strain as a sample of its own. An allele that is too doubtful is `NA`.
single_strains <- function(calls, min_probability) {
  strain <- cumsum(calls$locus == calls$locus[1])
  number <- strain - strain[match(calls$sample, calls$sample)] + 1L
  least <- pmax(min_probability, 0.99 * (calls$source == "imputed"))
  vctrs::data_frame(
    sample = sprintf("%s_%d", calls$sample, number),
    locus = calls$locus,
    allele = replace(calls$allele, which(calls$probability < least), NA),
    specimen = calls$sample,
    haplotype = calls$haplotype,
    strain_proportion = calls$proportion,
    probability = calls$probability,
    source = calls$source
  )
}

dcifer_tables <- function(strains) {
  list(strains.csv = strains[!is.na(strains$allele), ])
}

# hmmIBD takes a row for each site in the genome's order, and a column for each strain. Alleles are
# coded 0 to 7, and -1 is missing.
hmmibd_tables <- function(strains, positions, call) {
  sites <- locus_positions(unique(strains$locus), positions, call)
  strains <- strains[strains$locus %in% sites$locus, ]
  key <- vctrs::vec_count(strains[!is.na(strains$allele), c("locus", "allele")], sort = "location")
  key <- key$key[order(match(key$key$locus, sites$locus), -key$count), ]
  key$code <- sequence(rle(key$locus)$lengths) - 1L
  rare <- key$code > 7
  if (any(rare)) {
    cli::cli_inform(class = "litse_message_write", paste(
      "hmmIBD takes eight alleles a locus, so {sum(rare)} rarer allele{?s} {?is/are} written as",
      "missing."
    ))
  }
  key$code[rare] <- -1L
  samples <- unique(strains$sample)
  codes <- matrix(-1L, nrow(sites), length(samples), dimnames = list(NULL, samples))
  code <- key$code[vctrs::vec_match(strains[c("locus", "allele")], key[c("locus", "allele")])]
  cell <- cbind(match(strains$locus, sites$locus), match(strains$sample, samples))
  codes[cell] <- replace(code, is.na(code), -1L)
  list(
    hmmibd.txt = cbind(sites[c("chrom", "pos")], codes),
    hmmibd_alleles.csv = cbind(key, sites[match(key$locus, sites$locus), c("chrom", "pos")])
  )
}

# The chromosome and position of each locus, in the genome's order.
locus_positions <- function(loci, positions, call) {
  if (is.null(positions)) {
    name <- "^(?:Pf3D7_|PvP01_|chr)?([0-9]+)(?:_v[0-9]+)?[-:_]([0-9]+)(?:[-:_].*)?$"
    part <- function(group) ifelse(grepl(name, loci), sub(name, group, loci, perl = TRUE), NA)
    positions <- data.frame(locus = loci, chromosome = part("\\1"), position = part("\\2"))
  }
  columns <- c("locus", "chromosome", "position")
  if (!is.data.frame(positions) || !all(columns %in% names(positions))) {
    wanted <- "a data frame of locus, chromosome and position"
    abort_argument(positions, wanted, "argument", "positions", call)
  }
  row <- match(loci, as_labels(positions$locus, "locus", call))
  whole <- function(x) strtoi(as_labels(x, "position", call), 10)[row]
  sites <- data.frame(
    locus = loci, chrom = whole(positions$chromosome), pos = whole(positions$position)
  )
  known <- (sites$chrom >= 1 & sites$pos >= 0) %in% TRUE
  if (!any(known)) {
    abort_litse(
      c(
        "hmmIBD needs the place in the genome of {.val {some(loci)}}.",
        i = "Give {.arg positions}: each {.field locus}, with its {.field chromosome} and
             {.field position} as whole numbers."
      ),
      "argument",
      call = call
    )
  }
  if (!all(known)) {
    cli::cli_inform(
      "hmmIBD's file leaves out {.val {some(loci[!known])}}, for want of {.arg positions}.",
      class = "litse_message_write"
    )
  }
  sites <- sites[known, ]
  sites[order(sites$chrom, sites$pos), ]
}
