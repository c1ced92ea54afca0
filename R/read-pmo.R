# A Portable Microhaplotype Object, version 1. Its parts refer to each other by position, from 0.
read_pmo <- function(path, options) {
  text <- valid_text(as_text(read_bytes(path, options$encoding)))
  pmo <- or_unreadable(jsonlite::parse_json(text), "JSON")
  libraries <- pmo_values(pmo_children(list(pmo), "library_sample_info"), "library_sample_name")
  target_names <- pmo_values(pmo_children(list(pmo), "target_info"), "target_name")
  targets <- pmo_children(pmo_field(list(pmo), "representative_microhaplotypes"), "targets")
  loci <- target_names[pmo_position(targets, "target_id", length(target_names))]
  sequences <- pmo_children(targets, "microhaplotypes")
  sequence_counts <- tabulate(attr(sequences, "parent"), length(targets))

  samples <- pmo_children(pmo_children(list(pmo), "detected_microhaplotypes"), "library_samples")
  results <- pmo_children(samples, "target_results")
  found <- pmo_children(results, "mhaps")
  result <- attr(found, "parent")
  sample <- pmo_position(samples, "library_sample_id", length(libraries))
  target <- pmo_position(results, "mhaps_target_id", length(targets))[result]
  sequence <- pmo_position(found, "mhap_id", sequence_counts[target])

  check_once(libraries, "Two libraries are named {.val {twice}}.")
  obs <- vctrs::data_frame(
    sample = libraries[sample[attr(results, "parent")[result]]],
    locus = loci[target],
    allele = pmo_values(sequences, "seq")[cumsum(c(0, sequence_counts))[target] + sequence],
    reads = pmo_values(found, "reads")
  )
  part <- as_long(vctrs::vec_rbind(obs, vctrs::data_frame(sample = libraries)), decimal = ".")
  part$format <- "PMO"
  part
}

# A field that each of `objects` must have.
pmo_field <- function(objects, name) {
  values <- lapply(objects, function(object) if (is.list(object)) object[[name]])
  if (any(vapply(values, is.null, TRUE))) {
    abort_pmo(name, "is missing")
  }
  values
}

# The items of each object's array, in one list whose attribute `parent` says whose each is.
pmo_children <- function(objects, name) {
  arrays <- pmo_field(objects, name)
  if (!all(vapply(arrays, function(array) is.list(array) && is.null(names(array)), TRUE))) {
    abort_pmo(name, "is not an array")
  }
  children <- unlist(arrays, recursive = FALSE, use.names = FALSE) %||% list()
  structure(children, parent = rep(seq_along(arrays), lengths(arrays)))
}

pmo_values <- function(objects, name) {
  values <- pmo_field(objects, name)
  if (any(vapply(values, is.list, TRUE))) {
    abort_pmo(name, "is not a single value")
  }
  trimws(as_labels(unlist(values, use.names = FALSE) %||% character()))
}

pmo_position <- function(objects, name, count) {
  position <- strtoi(pmo_values(objects, name), 10) + 1
  if (!isTRUE(all(position >= 1 & position <= count))) {
    abort_pmo(name, "refers to something that is not there")
  }
  position
}

abort_pmo <- function(name, problem) {
  abort_litse(
    c(
      "The JSON is not a valid PMO of version 1: {.field {name}} {problem}.",
      i = "Check it with pmotools, or export its allele table and read that."
    ),
    "file"
  )
}
