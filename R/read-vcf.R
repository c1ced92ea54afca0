# A VCF is read twice, a piece at a time: for its sites, and then for the depths at those kept.

# Calls `each(records, samples)` on each piece of a VCF, and binds the data frames that it gives.
map_vcf <- function(path, options, each) {
  encoding <- if (options$encoding == "UTF-8") "native.enc" else options$encoding
  connection <- gzfile(path, "rt", encoding = encoding)
  on.exit(close(connection))
  cli::cli_progress_bar("Reading a VCF")
  pieces <- list()
  samples <- NULL
  size <- 0
  repeat {
    lines <- or_unreadable(readLines(connection, 2000, warn = FALSE), "text")
    if (length(lines) == 0) break
    size <- size + 4 * sum(nchar(lines, "bytes") + 2) # at most, in any encoding
    lines <- valid_text(lines)
    header <- grep("^\ufeff?#CHROM", lines, ignore.case = TRUE, perl = TRUE)
    if (length(header) > 0) {
      samples <- vcf_samples(lines[header], samples)
    }
    lines <- lines[grepl("^\\s*[^#`\\s\ufeff]", lines, perl = TRUE)]
    if (length(lines) > 0) {
      samples <- samples %||% abort_vcf("There is no #CHROM line before the first record.")
      pieces[[length(pieces) + 1]] <- each(lines, samples)
    }
    cli::cli_progress_update()
  }
  check_unzipped(path, size)
  if (length(pieces) == 0) {
    abort_vcf("There are no sites.")
  }
  vctrs::vec_rbind(!!!pieces)
}

vcf_samples <- function(headers, earlier) {
  fields <- strsplit(unique(trimws(headers)), " *\t *")
  samples <- fields[[1]][-(1:9)]
  if (length(samples) == 0) {
    abort_vcf("The #CHROM line names no samples, or is not separated by tabs.")
  }
  if (length(fields) > 1 || !identical(samples, earlier %||% samples)) {
    abort_vcf("There are two different #CHROM lines.")
  }
  check_once(samples, "Sample {.val {twice}} has more than one column.")
  samples
}

abort_vcf <- function(problem, way_out = "Check the file with a VCF validator.") {
  abort_litse(c("{problem}", i = "{way_out}"), "file")
}

# The site of each record, and whether the record passed its filters.
record_sites <- function(records) {
  fixed <- "^([^\t]+)\t *([0-9]+) *\t[^\t]*\t([^\t]+)\t[^\t]+\t[^\t]*\t([^\t]*)\t"
  found <- regexpr(fixed, records, perl = TRUE)
  if (any(found < 0)) {
    start <- encodeString(substr(records[found < 0][[1]], 1, 40), quote = "\"")
    abort_vcf(paste("The line that starts", start, "is not a VCF record."))
  }
  from <- attr(found, "capture.start")
  to <- from + attr(found, "capture.length") - 1
  field <- function(at) trimws(substr(records, from[, at], to[, at]))
  vctrs::data_frame(
    chrom = field(1), pos = as.double(field(2)), ref = toupper(field(3)),
    passed = toupper(field(4)) %in% c("PASS", ".", "")
  )
}

vcf_sites <- function(path, options) {
  map_vcf(path, options, function(records, samples) record_sites(records))
}

# Which of the files' sites are `kept`, and the name of each as a locus. The choice goes by position
# alone, so it is the same for every file, and favours no sample's mixed calls.
choose_sites <- function(files, thin) {
  if (length(files) == 0) {
    return(NULL)
  }
  records <- vctrs::vec_rbind(!!!unname(files))
  sites <- vctrs::vec_unique(records[records$passed, c("chrom", "pos", "ref")])
  sites <- sites[order(sites$chrom, sites$pos, sites$ref, method = "radix"), ]
  spacing <- thin %||% if (nrow(sites) > 200) 10000 else 0
  kept <- sites[spaced_sites(sites$chrom, sites$pos, spacing), ]
  kept$locus <- sprintf("%s:%.0f", kept$chrom, kept$pos)
  shared <- vctrs::vec_duplicate_detect(kept$locus)
  kept$locus[shared] <- paste0(kept$locus, ":", kept$ref)[shared]
  thinned <- if (nrow(kept) < nrow(sites)) {
    sprintf(
      "Thinned %s to at least %s apart, since close sites are linked; `thin = 0` keeps them all.",
      count_of(nrow(sites), "site"), count_of(spacing, "base")
    )
  }
  failed <- note_count("Left out %s that failed FILTER.", sum(!records$passed), "record")
  list(kept = kept, notes = c(failed, thinned))
}

spaced_sites <- function(chrom, pos, spacing) {
  kept <- !duplicated(chrom)
  last <- 0
  for (site in seq_along(pos)) {
    if (kept[[site]] || pos[[site]] - last >= spacing) {
      kept[[site]] <- TRUE
      last <- pos[[site]]
    }
  }
  kept
}

read_vcf <- function(path, kept, options) {
  obs <- map_vcf(path, options, function(records, samples) {
    sites <- record_sites(records)
    locus <- kept$locus[vctrs::vec_match(sites[1:3], kept[1:3])]
    used <- sites$passed & !is.na(locus)
    depths <- if (any(used)) record_depths(records[used], locus[used], samples)
    vctrs::vec_rbind(depths, vctrs::data_frame(sample = samples, locus = NA_character_))
  })
  if (is.null(obs$reads) || !any(obs$reads > 0, na.rm = TRUE)) {
    abort_vcf(
      "No site that passes FILTER has allele depths.",
      "Call the variants with the AD field, as GATK or `bcftools mpileup -a AD` do."
    )
  }
  # A site that is split over several records repeats the depth of its reference allele.
  obs <- obs[!lesser_peaks(obs[label_roles], obs$reads), ]
  part <- as_long(obs[order(match(obs$sample, unique(obs$sample[is.na(obs$locus)]))), ])
  part$format <- "VCF"
  part
}

# A row for each allele that has reads in a sample.
record_depths <- function(records, locus, samples) {
  fields <- strsplit(trimws(records, "right"), "\t", fixed = TRUE)
  ragged <- lengths(fields) != 9 + length(samples)
  if (any(ragged)) {
    abort_vcf(sprintf("Site %s does not have one column for each sample.", locus[ragged][[1]]))
  }
  fields <- matrix(unlist(fields), ncol = length(records))
  alleles <- strsplit(toupper(paste0(fields[4, ], ",", fields[5, ])), ",", fixed = TRUE)
  alleles <- lapply(alleles, function(allele) trimws(allele[allele != "."]))
  depths <- strsplit(depth_fields(fields[9, ], fields[-(1:9), , drop = FALSE]), ",", fixed = TRUE)
  record <- rep(seq_along(records), each = length(samples))
  sample <- rep(samples, times = length(records))
  wrong <- which(lengths(depths) > 0 & lengths(depths) != lengths(alleles)[record])[1]
  if (!is.na(wrong)) {
    abort_vcf(
      sprintf("At site %s, sample %s's AD does not fit the alleles.", locus[record[wrong]],
              encodeString(sample[wrong], quote = "\"")),
      "AD must hold one depth for REF and one for each ALT."
    )
  }
  cell <- rep(seq_along(depths), lengths(depths))
  allele <- cumsum(c(0, lengths(alleles)))[record[cell]] + sequence(lengths(depths))
  obs <- vctrs::data_frame(
    sample = sample[cell], locus = locus[record[cell]], allele = unlist(alleles)[allele]
  )
  obs$reads <- as_amounts(as.character(unlist(depths)), "reads", obs, decimal = ".")
  obs[which(obs$reads > 0 & !obs$allele %in% c("<NON_REF>", "<*>")), ]
}

# The AD field of each genotype, a matrix of samples by records, or "" where it is missing.
depth_fields <- function(formats, genotypes) {
  depths <- array("", dim(genotypes))
  for (format in unique(formats)) {
    before <- match("AD", trimws(strsplit(format, ":", fixed = TRUE)[[1]])) - 1
    if (!is.na(before)) {
      field <- sprintf("^(?:(?:[^:]*:){%d}([^:]*))?.*$", before)
      depths[, formats == format] <- sub(field, "\\1", genotypes[, formats == format], perl = TRUE)
    }
  }
  replace(c(depths), grepl("^[., ]*$|^ *(0,)*0 *$|^[.][/|][.]$", depths, perl = TRUE), "")
}
