# What particular pipelines' long tables need beyond their column names.

# SeekDeep names a haplotype `<target>.<number>`, and a table of one target has no locus column.
seekdeep_target <- function(allele) {
  target <- sub("[.][0-9]+$", "", allele)
  replace(target, which(target == allele), "target")
}

# GeneMapper and the like mark a peak that falls in no allele's bin.
is_off_ladder <- function(allele) {
  allele %in% c("OL", "OB", "?")
}

# HaplotypR lists the reads that it rejected under the reason.
haplotypr_artefacts <- function(allele) {
  reasons <- c(
    "Noise", "Singelton", "Singleton", "Chimera", "Indels", "Cut-Off_Sample", "Cut-Off_Size",
    "Censored", "ReplicatMissing"
  )
  labels <- unique(allele)
  which(allele %in% labels[name_key(labels) %in% name_key(reasons)])
}

# SeekDeep and HaplotypR number a locus's haplotypes afresh in each run.
note_local_names <- function(parts) {
  local <- Filter(function(part) part$format %in% c("SeekDeep", "HaplotypR"), parts)
  if (length(local) > 1 && anyDuplicated(unlist(lapply(local, function(x) unique(x$obs$locus))))) {
    "Took haplotypes of one name to be the same in every file, which holds only within one run."
  }
}

# MicroSPAT lists every peak, and marks as called all those in the bin of a called allele.
microspat_artefacts <- function(data, obs, decimal, call) {
  called <- column_named(data, "Called Allele") %||% TRUE
  uncalled <- is.na(obs$allele) | !name_key(called) %in% c("true", "t", "yes", "y", "1")
  height <- column_named(data, "Peak Height")
  if (is.null(height)) {
    return(which(uncalled))
  }
  height <- replace(as_amounts(height, "height", obs, decimal, call), uncalled, NA)
  bin <- vctrs::data_frame(!!!obs[label_roles], well = column_named(data, "Well"))
  which(uncalled | lesser_peaks(bin, height))
}

# MicroSPAT has corrected proportions only where a bias estimator was run.
microspat_measure <- function(data, obs, artefacts) {
  height <- column_named(data, "Peak Height")
  called <- obs$proportion[!seq_along(obs$proportion) %in% artefacts]
  if (!is.null(height) && any(is.na(called) | called %in% missing_marks)) {
    obs$proportion <- NULL
    obs$height <- height
  }
  obs
}

# Which peaks are not the tallest in their bin, a row of the data frame `bin`.
lesser_peaks <- function(bin, height) {
  tallest_first <- order(height, decreasing = TRUE)
  lesser <- logical(length(height))
  lesser[tallest_first] <- duplicated(vctrs::vec_group_id(bin)[tallest_first])
  lesser
}

column_named <- function(data, name) {
  at <- match(name_key(name), name_key(names(data)))
  if (!is.na(at)) .subset2(data, at)
}
