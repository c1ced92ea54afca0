#' Read infinite-sites data from a file
#'
#' Tells the format from the file's contents, and checks the data as [ism_data()] does.
#'
#' * `"dat"`: a row for each type, with its 0/1 sites and then its count, as in `0 1 1 4`. Spaces,
#'   tabs, commas or semicolons part them, and a header may name them. If the last column is of 0
#'   and 1 too, each row is one sequence.
#' * `"tree"`: Griffiths' gene tree. Each line is a count, a colon, and the type's mutations back to
#'   the root, 0, as in `4 : 3 2 0`.
#' * `"ms"`: the output of Hudson's `ms`, and of programs that copy it.
#' * `"fasta"`: aligned DNA, with the ancestral sequence as one record.
#'
#' Blank lines, comments after `#` and a title at the top are skipped. The file may be compressed,
#' and hold up to 200 MB.
#'
#' @param path The path of the file.
#' @param format The format, if it should not be guessed.
#' @param ancestral For FASTA, the name of the ancestral record, which is then no part of the
#'   sample; or a sequence or `"consensus"`, as in [ism_data()]. `NULL` takes the record called
#'   "ancestral", "ancestor", "root" or "outgroup".
#' @param replicate Which replicate to read, from `ms` output that holds several.
#' @inheritParams ism_data
#' @inherit ism_data return
#' @family infinite sites
#' @export
#' @examples
#' ism_read(system.file("extdata", "infinite-sites", "B.dat", package = "litse"))
#'
#' path <- tempfile(fileext = ".fasta")
#' writeLines(c(">ancestral", "ACGT", ">a", "ACGA", ">b", "ACGA", ">c", "TCGT"), path)
#' ism_read(path)
ism_read <- function(path, format = c("auto", "dat", "tree", "ms", "fasta"), ancestral = NULL,
                     replicate = NULL, drop = FALSE) {
  call <- rlang::current_env()
  format <- check_choice(format, eval(formals()$format))
  lines <- read_ism_lines(path, call)
  if (format == "auto") {
    format <- guess_ism_format(lines)
  }
  if (format != "ms" && !is.null(replicate)) {
    abort_ism_file(call, "{.arg replicate} is for ms output, and this file is {.val {format}}.")
  }
  read <- switch(format,
    dat = parse_dat(lines, call),
    tree = parse_gene_tree(lines, call),
    ms = parse_ms(lines, replicate, call),
    fasta = parse_fasta(lines, ancestral, call)
  )
  new_ism_data(read$sites, read$counts, read$ancestral %||% ancestral, drop, call)
}

abort_ism_file <- function(call, message, env = parent.frame()) {
  abort_litse(message, "ism_file", call = call, env = env)
}

abort_ism_line <- function(call, line, wanted) {
  abort_ism_file(call, c(
    "Line {names(line)} is not {wanted}.",
    x = "It reads {.val {cli::ansi_strtrim(unname(line), 60)}}."
  ))
}

# The lines that hold something, named by their numbers.
read_ism_lines <- function(path, call) {
  if (!rlang::is_string(path)) {
    abort_argument(path, "the path of one file", "argument", "path", call)
  }
  if (!utils::file_test("-f", path) || file.access(path, 4) != 0) {
    abort_ism_file(call, "There is no file to read at {.file {path}}.")
  }
  check_ism_size(file.size(path), "bytes", call)
  lines <- iconv(readLines(path, warn = FALSE, skipNul = TRUE), "UTF-8", "UTF-8", sub = " ")
  # A spreadsheet's error, such as #N/A, is no comment.
  lines <- sub("^[^>#]*\\K#(?!N/A|[A-Z/0]+[!?]).*", "", lines, perl = TRUE)
  lines <- gsub("\"", "", gsub("\ufeff", "", lines, fixed = TRUE), fixed = TRUE)
  lines <- trim(gsub("\\h+", " ", lines, perl = TRUE), "[ ,;]")
  lines <- rlang::set_names(lines, seq_along(lines))[nzchar(lines)]
  if (length(lines) == 0) {
    abort_ism_file(call, "{.file {path}} is empty.")
  }
  lines
}

guess_ism_format <- function(lines) {
  signs <- c(fasta = "^>", ms = "(?i)^segsites ?:", tree = "^(\\d+ )?\\d+ ?: ?[\\d ,]+$", dat = "")
  Find(function(format) any(grepl(signs[[format]], lines, perl = TRUE)), names(signs))
}

# The lines from the first that looks like data.
skip_title <- function(lines, is_data, wanted, call) {
  if (!any(is_data)) {
    abort_ism_file(call, c(
      "No line of the file is {wanted}.",
      i = "See {.help ism_read} for the formats."
    ))
  }
  lines[cumsum(is_data) > 0]
}
