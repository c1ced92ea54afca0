# Tables with one row a sample, or one row a sample and locus.

names_sample <- function(names) {
  keys <- name_key(names)
  others <- "^((sample|specimen|isolate|patient|subject)s?(id|name|code|no|file)?|(study)?id)$"
  key_roles[keys] %in% "sample" | grepl(others, keys)
}

# The position of a wide table's samples: the column named as such, or else the first.
sample_column <- function(data, options) {
  if ("sample" %in% names(options$chosen)) {
    return(chosen_positions(options$chosen[["sample"]], names(data), call = NULL))
  }
  found <- which(names_sample(names(data)))
  keys <- name_key(names(data)[found])
  for (preferred in list(keys == "samplename", key_roles[keys] %in% "sample")) {
    if (sum(preferred) == 1) {
      return(found[preferred])
    }
  }
  check_role("sample", names(data)[found], needed = FALSE, names(data), call = NULL)
  c(found, which(nzchar(names(data)) | !is_row_number(data)), 1)[[1]]
}

is_row_number <- function(data) {
  vapply(data, function(cells) all(diff(strtoi(cells, 10)) %in% 1), TRUE)
}

is_numbered <- function(names, what) {
  grepl(paste0("^", what, "[0-9]+$"), name_key(names))
}

# GeneMapper and the like: a row for each sample and marker, and numbered columns for its peaks.
read_peaks <- function(data, options) {
  sample <- data[[sample_column(data, options)]]
  data <- data[!names_sample(names(data))]
  chosen <- options$chosen[names(options$chosen) == "locus"]
  locus <- data[[find_columns(names(data), chosen, needed = "locus")$at[["locus"]]]]
  at <- peak_columns(names(data))
  row <- rep(seq_along(sample), each = length(at$allele))
  peaks <- vctrs::data_frame(sample = sample[row], locus = locus[row])
  peaks$allele <- by_row(data[at$allele])
  uncalled <- is_off_ladder(peaks$allele)
  peaks$allele[uncalled | peaks$allele %in% c(missing_marks, "-", "**", "-9")] <- NA
  lesser <- logical(length(row))
  if (length(at$height) > 0) {
    height <- by_row(data[at$height])
    height <- as_amounts(replace(height, height == "**", NA), "height", peaks, options$decimal)
    uncalled <- uncalled | (is.na(peaks$allele) & !height %in% c(0, NA))
    peaks$height <- replace(height, uncalled, NA)
    bin <- vctrs::data_frame(row = row, allele = peaks$allele)
    lesser <- lesser_peaks(bin, height) & !is.na(peaks$allele)
  }
  part <- as_long(vctrs::vec_slice(peaks, !lesser))
  part$format <- "GeneMapper"
  part$artefacts <- sum(uncalled)
  part$repeats <- part$repeats + sum(lesser)
  part
}

# The cells of some columns, a row at a time.
by_row <- function(columns) {
  c(do.call(rbind, unname(columns)))
}

# The positions of the allele columns, and of the height column that goes with each.
peak_columns <- function(names) {
  number <- sub("^[a-z]+0*", "", name_key(names))
  allele <- which(is_numbered(names, "allele"))
  heights <- which(is_numbered(names, "(peak)?height"))
  if (length(heights) == 0) {
    return(list(allele = allele))
  }
  paired <- intersect(number[allele], number[heights])
  odd <- c(allele, heights)[
    !number[c(allele, heights)] %in% paired |
      c(duplicated(number[allele]), duplicated(number[heights]))
  ]
  if (length(odd) > 0) {
    abort_litse(
      c(
        "Each allele column needs one height column, but {.val {names[odd]}} {?is/are} unpaired.",
        i = "Export as many heights as alleles."
      ),
      "columns"
    )
  }
  list(allele = allele, height = heights[match(number[allele], number[heights])])
}

is_amplseq_column <- function(names) {
  grepl("^[^,]+, ?([.]|[0-9][^ ]*)$", names)
}

# AMPLseq: a row for each sample, and a column of reads for each `locus,CIGAR`.
read_amplseq <- function(data, options) {
  counted <- is_amplseq_column(names(data))
  if (all(counted)) {
    check_role("sample", character(), needed = TRUE, names(data), call = NULL)
  }
  at <- which(!counted)[sample_column(data[!counted], options)]
  variants <- names(data)[counted]
  reads <- by_row(data[counted])
  column <- rep_len(seq_along(variants), length(reads))
  kept <- which(!reads %in% c("0", "") | column == 1)
  obs <- vctrs::data_frame(
    sample = data[[at]][(kept - 1) %/% length(variants) + 1],
    locus = trimws(sub(",.*", "", variants))[column[kept]],
    allele = sub("^[^,]+, ?", "", variants)[column[kept]]
  )
  obs$reads <- as_amounts(reads[kept], "reads", obs, options$decimal)
  obs$allele[obs$reads %in% 0 | reads[kept] == ""] <- NA
  part <- as_long(obs)
  part$format <- "AMPLseq"
  part$notes <- note_ignored(names(data)[-c(at, which(counted))])
  part
}

note_ignored <- function(names) {
  names <- names[nzchar(names)]
  if (length(names) > 0) cli::format_inline("Ignored column{?s} {.val {names}}.")
}
