# Turns a long data frame with any known column names into `sample`, `locus`, `allele` and at most
# one measure. A row whose allele is `NA` says only that its sample exists. Gives a list:
# * `obs`: that tibble, with no sample, locus and allele twice
# * `measure`: the measure's name, or `NULL` for presence only
# * `row`: for each row of `data`, its row in `obs` (`NA` for a blank row)
# * `format`, and the counts of `repeats` merged and `artefacts` set aside
as_long <- function(data, chosen = NULL, decimal = NULL, call = rlang::caller_env()) {
  columns <- find_columns(names(data), chosen, call = call)
  obs <- lapply(columns$at, function(at) .subset2(data, at))
  for (role in intersect(label_roles, names(obs))) {
    obs[[role]] <- as_labels(obs[[role]], role, call)
  }
  if (is.null(obs$locus)) {
    obs <- append(obs, list(locus = seekdeep_target(obs$allele)), after = 1)
  }
  artefacts <- switch(columns$format,
    GeneMapper = which(is_off_ladder(obs$allele)),
    HaplotypR = haplotypr_artefacts(obs$allele),
    MicroSPAT = microspat_artefacts(data, obs, decimal, call)
  )
  if (columns$format == "MicroSPAT" && !any(measures %in% names(chosen))) {
    obs <- microspat_measure(data, obs, artefacts)
  }
  measure <- if (length(obs) > 3) names(obs)[[4]]
  if (!is.null(measure)) {
    obs[[measure]] <- as_amounts(obs[[measure]], measure, obs, decimal, call)
  }
  for (column in names(obs)[-(1:2)]) {
    obs[[column]][artefacts] <- NA
  }
  obs <- vctrs::new_data_frame(obs, class = c("tbl_df", "tbl"))
  kept <- labelled_rows(obs, measure, call)
  if (!all(kept)) {
    obs <- vctrs::vec_slice(obs, kept)
  }
  obs$locus[is.na(obs$locus)] <- obs$locus[!is.na(obs$locus)][1]
  merged <- merge_repeats(obs, measure, call)
  list(
    obs = merged$obs, measure = measure,
    row = replace(rep(NA_integer_, length(kept)), kept, merged$row),
    format = columns$format, repeats = merged$repeats, artefacts = length(artefacts)
  )
}

# Labels as text, with `NA` for an empty one. A number is written out in full: never `1e+05`.
as_labels <- function(x, role, call = rlang::caller_env()) {
  if (!is.atomic(x) || !is.null(dim(x))) {
    abort_litse("The {.field {role}} column must hold one label a row.", "columns", call = call)
  }
  if (is.double(x) && !is.object(x)) {
    values <- unique(x)
    text <- sprintf(c("%.15g", "%.0f")[1 + (values == round(values) & !is.na(values))], values)
    return(replace(text, is.na(values), NA)[match(x, values)])
  }
  x <- as.character(x)
  x[!nzchar(x)] <- NA
  check_text(unique(x), role, call)
  x
}

# R can neither print nor write a label whose bytes are not text in its encoding.
check_text <- function(labels, role, call) {
  garbled <- labels[!validEnc(labels) | Encoding(labels) == "bytes"]
  if (length(garbled) > 0) {
    abort_litse(
      c(
        "The {role} {.val {iconv(garbled[[1]], 'latin1', 'ASCII', 'byte')}} is not valid text.",
        i = "Read the file with its own encoding, such as {.val windows-1252}, or convert the
             labels with {.fn iconv}."
      ),
      "encoding",
      call = call
    )
  }
}

# Which rows are not blank. Refuses a row that has a reading but nowhere to put it.
labelled_rows <- function(obs, measure, call) {
  has_amount <- if (is.null(measure)) FALSE else obs[[measure]] > 0 & !is.na(obs[[measure]])
  has_reading <- has_amount | !is.na(obs$allele)
  needs <- list(sample = has_reading | !is.na(obs$locus), locus = has_reading, allele = has_amount)
  for (role in label_roles) {
    row <- which(needs[[role]] & is.na(obs[[role]]))[1]
    if (!is.na(row)) {
      known <- stats::na.omit(unlist(obs[row, label_roles]))
      abort_litse(
        c(
          "Row {row} has no {role}.",
          i = if (length(known) > 0) "It is the row with {.val {known}}.",
          i = "Fill in the {role}, or remove the row."
        ),
        "labels",
        call = call
      )
    }
  }
  !is.na(obs$sample)
}

# Repeated rows of reads are summed, and those of presence are kept once. Two heights or
# proportions for one allele cannot be combined without knowing why there are two.
merge_repeats <- function(obs, measure, call) {
  row <- vctrs::vec_group_id(obs[label_roles])
  if (attr(row, "n") == nrow(obs)) {
    return(list(obs = obs, row = seq_len(nrow(obs)), repeats = 0L))
  }
  first <- !repeats_earlier(row)
  merged <- vctrs::vec_slice(obs, first)
  if (!is.null(measure)) {
    given <- which(!is.na(obs[[measure]]))
    again <- repeats_earlier(row[given])
    if (measure != "reads" && any(again & !is.na(obs$allele[given]))) {
      abort_repeat(obs[given[again & !is.na(obs$allele[given])][[1]], ], measure, call)
    }
    total <- rep(NA_real_, nrow(merged))
    total[row[given[!again]]] <- obs[[measure]][given[!again]]
    extra <- given[again]
    groups <- unique(row[extra])
    total[groups] <- total[groups] + rowsum(obs[[measure]][extra], row[extra], reorder = FALSE)
    merged[[measure]] <- total
  }
  list(obs = merged, row = c(row), repeats = sum(!first & !is.na(obs$allele)))
}

# As `duplicated()`, for positive integers, without its hashing.
repeats_earlier <- function(id) {
  first <- integer(max(id, 0))
  first[rev(id)] <- rev(seq_along(id))
  first[id] != seq_along(id)
}

abort_repeat <- function(row, measure, call) {
  abort_litse(
    c(
      "Sample {.val {row$sample}} has more than one {measure} for allele {.val {row$allele}} at
       locus {.val {row$locus}}.",
      i = "Keep one row, or take the sample from a column that tells replicates apart."
    ),
    "repeats",
    call = call
  )
}
