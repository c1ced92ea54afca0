# A row for each sample and a column for each locus, with cells like `176;173`, beside columns
# that describe the samples.
read_markers <- function(data, options) {
  at <- sample_column(data, options)
  sample <- data[[at]]
  cells <- lapply(data[-at], function(x) replace(x, x %in% c(missing_marks, "-", "?"), ""))
  if (is.null(options$markers)) {
    candidates <- which(!describes_sample(cells))
    between <- allele_separator(cells[candidates])
    markers <- candidates[find_markers(cells[candidates], between, names(data))]
  } else {
    markers <- chosen_positions(options$markers, names(cells), call = NULL)
    between <- allele_separator(cells[markers])
  }
  check_once(sample, "Sample {.val {twice}} has more than one row.", "sample")
  check_once(names(cells)[markers], "Locus {.val {twice}} has more than one column.", "markers")

  by_sample <- by_row(cells[markers])
  alleles <- strsplit(replace(by_sample, !nzchar(by_sample), " "), between, perl = TRUE)
  obs <- vctrs::data_frame(
    sample = rep(rep(sample, each = length(markers)), lengths(alleles)),
    locus = rep(rep(names(cells)[markers], times = length(sample)), lengths(alleles)),
    allele = unlist(alleles)
  )
  obs$allele[obs$allele %in% c(missing_marks, " ", "-", "?")] <- NA
  part <- as_long(check_sizes(obs, strict = is.null(options$markers)))
  part$format <- "wide"
  part$notes <- note_ignored(names(cells)[-markers])
  part
}

sample_words <- c(
  "age", "sex", "gender", "year", "month", "week", "day", "date", "time", "visit", "site",
  "village", "district", "region", "province", "country", "facility", "clinic", "lat", "latitude",
  "lon", "long", "longitude", "altitude", "elevation", "weight", "height", "temp", "temperature",
  "density", "parasitemia", "parasitaemia", "ct", "moi", "coi", "plate", "well", "batch", "run",
  "household", "cluster", "id", "note", "notes", "comment", "comments", "symptoms"
)

# Which columns cannot be loci: those that are empty, hold dates, or are named for a fact about the
# sample.
describes_sample <- function(cells) {
  words <- strsplit(tolower(gsub("([a-z])([A-Z])", "\\1 \\2", names(cells))), "[^a-z0-9]+")
  named <- vapply(words, function(word) any(word %in% sample_words), TRUE)
  date <- "^([0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{4}|[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2})\\b"
  dated <- vapply(cells, function(x) all(grepl(date, unique(x[nzchar(x)]))), TRUE)
  named | dated | !nzchar(names(cells))
}

# A pattern for what stands between two alleles in a cell.
allele_separator <- function(cells) {
  text <- unique(unlist(cells, use.names = FALSE))
  text <- text[grepl("^[^ ]+( ?[;|/,] ?[^ ]+)*$", text, perl = TRUE)]
  marks <- c(";", "[|]", "/", ",(?![0-9]\\b)")
  used <- vapply(marks, function(mark) any(grepl(mark, text, perl = TRUE)), TRUE)
  paste0("\\h*", c(marks[used], ";")[[1]], "\\h*")
}

is_size <- function(allele) {
  grepl("^-?[0-9]+([.,][0-9]+)?$", allele)
}

as_size <- function(allele) {
  as.double(chartr(",", ".", allele[is_size(allele)]))
}

# Which columns are loci. One with several alleles in a cell is. One without is if its values look
# like the others' alleles and its name or place is a marker's. Half of that is ambiguous.
find_markers <- function(cells, between, all_names) {
  mixed <- vapply(cells, function(x) any(grepl(between, unique(x), perl = TRUE)), TRUE)
  alleles <- lapply(cells, function(x) unlist(strsplit(x[nzchar(x)], between, perl = TRUE)))
  numeric <- vapply(alleles, function(x) isTRUE(mean(is_size(x)) > 0.5), TRUE)
  sized <- !any(mixed) || mean(numeric[mixed]) >= 0.5
  known <- unique(unlist(alleles[mixed & numeric == sized], use.names = FALSE))
  alike <- vapply(alleles, like_alleles, TRUE, known, sized)
  inside <- cumsum(mixed) > 0 & rev(cumsum(rev(mixed))) > 0
  placed <- inside | grepl("[0-9]|^poly", name_key(names(cells)))
  marker <- alike & (mixed | placed)
  doubtful <- !marker & (mixed | alike | (placed & (numeric | !sized)))
  if (!any(marker)) {
    abort_no_layout(all_names)
  }
  stems <- sub("[-_. ]([0-9]|[a-dA-D])$", "", names(cells)[marker])
  if (!any(mixed) && length(unique(stems[duplicated(stems)])) > 1) {
    abort_markers(names(cells)[marker], "could be loci, or the numbered alleles of fewer loci")
  }
  if (any(doubtful)) {
    abort_markers(names(cells)[doubtful], "could hold alleles, or describe the samples")
  }
  marker
}

like_alleles <- function(values, known, sized) {
  if (!sized) {
    return(isTRUE(mean(values %in% known) > 0.5))
  }
  sizes <- as_size(known)
  bounds <- if (length(sizes) > 0) range(sizes) * c(1 / 3, 3) else c(50, 700)
  values <- values[!values %in% no_size]
  sum(as_size(values) >= bounds[[1]] & as_size(values) <= bounds[[2]]) > length(values) / 2
}

# What population genetics programs write for a fragment that was not read.
no_size <- c("0", "000", "-1", "-9", "-99")

# At a locus whose alleles are fragment sizes, a zero is no reading, and a word is a slip.
check_sizes <- function(obs, strict) {
  read <- !is.na(obs$allele) & !obs$allele %in% no_size
  sized <- is_size(obs$allele)
  long <- replace(sized, sized, as_size(obs$allele) >= 50)
  shares <- tapply(long[read], obs$locus[read], mean)
  fragment <- obs$locus %in% names(which(shares >= 0.5))
  obs$allele[fragment & !read] <- NA
  row <- which(fragment & read & !sized)[1]
  if (strict && !is.na(row)) {
    abort_litse(
      c(
        "Sample {.val {obs$sample[row]}} has {.val {obs$allele[row]}} at locus
         {.val {obs$locus[row]}}, where the other alleles are sizes.",
        i = "Empty the cell if it is no allele. If it is one, name the loci in {.arg markers}."
      ),
      "ambiguous"
    )
  }
  obs
}

check_once <- function(labels, problem, argument = NULL) {
  twice <- labels[duplicated(labels) & nzchar(labels)][1]
  if (!is.na(twice)) {
    choose <- if (!is.null(argument)) "Or choose other columns with {.arg {argument}}."
    abort_litse(c(problem, i = "Give each its own name.", i = choose), "repeats")
  }
}

abort_markers <- function(names, doubt) {
  abort_litse(
    c(
      "{cli::qty(names)}Column{?s} {.val {names}} {doubt}.",
      i = "Name the columns that are loci in {.arg markers}, with all of a locus's alleles in one."
    ),
    "ambiguous"
  )
}

abort_no_layout <- function(names) {
  abort_litse(
    c(
      "Can't tell which columns hold the alleles, among {.val {names}}.",
      i = "For a long table, name them in {.arg sample}, {.arg locus} and {.arg allele}.",
      i = "For a table with one column a locus, name them in {.arg markers}.",
      i = "For the dissertation's table of proportions, give its file of {.arg loci}.",
      i = if (length(names) == 1) "If that is several columns, give their {.arg sep}."
    ),
    "columns"
  )
}
