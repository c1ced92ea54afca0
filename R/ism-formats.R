# The parsers of `ism_read()`. Each takes lines named by their numbers, and gives the arguments of
# `ism_data()`.

parse_dat <- function(lines, call) {
  wanted <- "a row of 0/1 sites and then a count"
  fields <- strsplit(lines, " ?[,;|] ?| ", perl = TRUE)
  first <- Position(function(row) is_dat_row(row, length(fields[[length(fields)]])), fields)
  rows <- skip_title(fields, seq_along(fields) %in% first, wanted, call)
  header <- if (first > 1) fields[[first - 1]]
  cells <- dat_cells(rows, call)
  values <- suppressWarnings(array(as.numeric(cells), dim(cells)))
  at <- find_count_column(values, header, call)
  colnames(values) <- if (length(header) == ncol(values)) header
  sites <- values[, !seq_len(ncol(values)) %in% at, drop = FALSE]
  counts <- if (is.null(at)) rep(1, nrow(values)) else values[, at]
  bad <- rowSums(is.na(sites) | (sites != 0 & sites != 1)) > 0 |
    !is.finite(counts) | counts < 0 | counts != round(counts)
  # 2.000 could be two or two thousand.
  bad[grepl("^\\d{1,3}\\.\\d{3}$", cells[, at])] <- TRUE
  if (any(bad)) {
    abort_ism_line(call, lines[names(rows)[bad][1]], wanted)
  }
  list(sites = sites, counts = counts)
}

is_count_name <- function(names) {
  grepl("^(counts?|n|freq\\w*|multiplicity)$", names, ignore.case = TRUE)
}

# Tells data, even mistyped, from a title or a header.
is_dat_row <- function(fields, width) {
  is_number <- grepl("^[-+.]?\\p{N}[\\p{N}.eE+-]*$", fields, perl = TRUE)
  if (any(is_count_name(fields))) {
    return(any(is_number) && all(fields[!is_count_name(fields)] %in% c("0", "1")))
  }
  grepl("^[01]+$", fields[1]) || mean(is_number) > 0.5 ||
    (length(fields) == width && is_number[width])
}

# The column that the header calls the counts, or else the last. None if that can only be a site.
find_count_column <- function(values, header, call) {
  named <- which(is_count_name(header))
  last <- ncol(values)
  if (length(named) == 1 && length(header) == last) {
    return(named)
  }
  is_site <- all(values[, last] %in% 0:1) && any(values[, last] == 0)
  if (is_site && length(named) > 0) {
    abort_ism_file(call, "The header names {.val {header[named]}}, but the rows have no counts.")
  }
  if (!is_site) last
}

# The fields of a table as a matrix, with sites that are written together (`0110 4`) taken apart.
dat_cells <- function(rows, call) {
  if (all(lengths(rows) <= 2) && grepl("^[01]{2,}$", rows[[1]][1])) {
    check_dat_widths(rows, call)
    rows <- lapply(rows, function(row) c(strsplit(row[1], "")[[1]], row[-1]))
  }
  check_dat_widths(rows, call)
  check_ism_size(sum(lengths(rows)), "cells", call)
  cells <- matrix(unlist(rows, use.names = FALSE), length(rows), byrow = TRUE)
  cells[, colSums(cells != "") > 0, drop = FALSE]
}

check_dat_widths <- function(rows, call) {
  widths <- lengths(rows)
  odd <- which(widths != widths[1])[1]
  if (!is.na(odd)) {
    abort_ism_file(call, c(
      "Every row must have as many values as the others.",
      x = "Line {names(rows)[1]} has {widths[1]}, and line {names(rows)[odd]} has {widths[odd]}."
    ))
  }
}

parse_gene_tree <- function(lines, call) {
  wanted <- "a count, a colon, and mutations that end in 0"
  lines <- skip_title(lines, grepl("^\\d|: ?\\d+( \\d+)* 0$|: 0$", lines), wanted, call)
  # A first number, before the count, is the subpopulation.
  heads <- strsplit(sub(" ?:.*", "", lines), " ")
  paths <- strsplit(sub("^[^:]*: ?", "", lines), "[ ,]+")
  is_path <- function(path) identical(path[length(path)], "0") && !anyDuplicated(path)
  is_good <- grepl("^(\\d+ )?\\d+ ?: ?[\\d ,]+$", lines, perl = TRUE) &
    vapply(paths, is_path, TRUE) & lengths(heads) == lengths(heads)[1]
  if (!all(is_good)) {
    abort_ism_line(call, lines[!is_good][1], wanted)
  }
  if (length(heads[[1]]) == 2 && length(unique(vapply(heads, `[`, "", 1))) > 1) {
    abort_ism_file(call, c(
      "The tree has several subpopulations, and the model has one.",
      i = "To pool them, delete the first number of each line."
    ))
  }
  mutations <- unlist(paths, use.names = FALSE)
  labels <- setdiff(mutations, c("0", ""))
  labels <- labels[order(as.numeric(labels))]
  check_ism_size(length(labels) * as.double(length(lines)), "cells", call)
  sites <- matrix(0L, length(lines), length(labels), dimnames = list(NULL, labels))
  cells <- cbind(rep(seq_along(paths), lengths(paths)), match(mutations, labels))
  sites[cells[!is.na(cells[, 2]), , drop = FALSE]] <- 1L
  list(sites = sites, counts = as.numeric(vapply(heads, utils::tail, "", 1)))
}

parse_ms <- function(lines, replicate, call) {
  is_start <- grepl("(?i)^segsites ?:", lines, perl = TRUE)
  skip_title(lines, is_start, '"segsites:" and a number', call)
  if (is.null(replicate) && sum(is_start) > 1) {
    abort_ism_file(call, c(
      "The file holds {sum(is_start)} replicates.",
      i = "Choose one with {.arg replicate}."
    ))
  }
  check_number(replicate %||% 1, 1, sum(is_start), whole = TRUE, name = "replicate", call = call)
  block <- lines[cumsum(is_start) == (replicate %||% 1)]
  block <- block[cumsum(startsWith(block, "//")) == 0]
  if (!grepl(": ?\\d{1,9}$", block[1])) {
    abort_ism_line(call, block[1], '"segsites:" and a number')
  }
  width <- as.integer(sub(".*:", "", block[1]))
  is_labels <- grepl("(?i)^positions ?:", block, perl = TRUE)
  rows <- block[-1][!is_labels[-1]]
  bad <- nchar(rows) != width | grepl("[^01]", rows)
  if (any(bad)) {
    abort_ism_line(call, rows[bad][1], paste("a sequence of", width, "sites, each 0 or 1"))
  }
  size <- ms_sample_size(lines[cumsum(is_start) == 0], length(rows), width, call)
  if (width == 0) {
    return(list(sites = matrix(0L, 1, 0), counts = size))
  }
  check_ism_size(width * as.double(size), "cells", call)
  sites <- byte_matrix(rows) - utf8ToInt("0")
  labels <- unlist(strsplit(sub(".*: ?", "", block[is_labels]), " "), use.names = FALSE)
  colnames(sites) <- if (length(labels) == width) make.unique(labels, sep = "_")
  list(sites = sites)
}

# The command at the top gives the sample's size, which a replicate without sites does not show.
ms_sample_size <- function(top, rows, width, call) {
  command <- grep("^\\S*[[:alpha:]]\\S* \\d+ \\d+ -", top, value = TRUE)[1]
  size <- if (is.na(command)) rows else as.numeric(strsplit(command, " ")[[1]][2])
  if (size == 0 || (width > 0 && size != rows)) {
    abort_ism_file(call, c(
      "The replicate has {rows} sequence{?s}.",
      x = if (size > 0) "The command on line {names(command)} asks for {size}.",
      i = "Check that the file is whole, from its command line to its last sequence."
    ))
  }
  size
}

parse_fasta <- function(lines, ancestral, call) {
  lines <- skip_title(lines, startsWith(lines, ">"), 'the name of a record, after ">"', call)
  is_name <- startsWith(lines, ">")
  labels <- sub("^> ?", "", unname(lines[is_name]))
  record <- factor(cumsum(is_name)[!is_name], seq_along(labels))
  sequences <- vapply(split(lines[!is_name], record), paste, "", collapse = "")
  names(sequences) <- labels
  if (!is.null(ancestral) && !rlang::is_string(ancestral)) {
    abort_argument(ancestral, "the name of a record, or a sequence", "argument", "ancestral", call)
  }
  root <- find_ancestral_record(labels, ancestral, min(nchar(sequences)), call)
  list(
    sites = sequences[!seq_along(sequences) %in% root],
    ancestral = if (length(root) > 0) sequences[[root]]
  )
}

# The ancestral record's number, or none if `ancestral` gives the sequence another way.
find_ancestral_record <- function(labels, ancestral, width, call) {
  ids <- sub(" .*", "", labels)
  found <- if (is.null(ancestral)) {
    grep("^(ancest(ral|or)(.?seq(uence)?)?|root|outgroup)$", ids, ignore.case = TRUE)
  } else {
    which(labels == ancestral | ids == ancestral)
  }
  is_sequence <- !is.null(ancestral) && (ancestral == "consensus" || nchar(ancestral) == width)
  if (length(found) > 1 || (length(found) == 0 && !is_sequence)) {
    abort_ism_file(call, c(
      "One record must be the ancestral sequence, and {length(found)} are called
       {.val {ancestral %||% 'ancestral'}}.",
      i = "The records are {.val {some(labels)}}.",
      i = 'Name one as {.arg ancestral}, or guess it with {.code ancestral = "consensus"}.'
    ))
  }
  found
}
