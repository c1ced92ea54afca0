check_files <- function(path, arg, most = Inf, call = rlang::caller_env()) {
  if (!is.character(path) || length(path) == 0 || length(path) > most || anyNA(path)) {
    abort_litse("{.arg {arg}} must be the path of a file.", "argument", call = call)
  }
  absent <- path[!utils::file_test("-f", path)]
  if (length(absent) > 0) {
    abort_litse(
      c("There is no file {.file {absent}}.", i = "The working directory is {.file {getwd()}}."),
      "file",
      call = call
    )
  }
  twice <- path[duplicated(normalizePath(path))]
  if (length(twice) > 0) {
    abort_litse("{.arg {arg}} names {.file {twice}} twice.", "argument", call = call)
  }
}

# Checks the arguments of `litse_read()`, and gathers them for its readers.
read_options <- function(columns, markers, sheet, sep, decimal, encoding, thin,
                         call = rlang::caller_env()) {
  check <- function(value, valid, what, arg = deparse(substitute(value))) {
    if (!is.null(value) && !isTRUE(valid)) {
      abort_litse("{.arg {arg}} must be {what}.", "argument", call = call)
    }
  }
  for (role in names(columns)) {
    check(columns[[role]], rlang::is_string(columns[[role]]), "the name of a column", role)
  }
  chosen <- unlist(lapply(columns, unname))
  if (sum(names(chosen) %in% measures) > 1) {
    abort_litse("Give only one of {.arg {measures}}.", "argument", call = call)
  }
  check(markers, is.character(markers) && length(markers) > 0, "the names of columns")
  check(sheet, rlang::is_string(sheet) || rlang::is_scalar_integerish(sheet), "a name or a number")
  check(sep, rlang::is_string(sep) && grepl("^[\t !#-~]$", sep, perl = TRUE), "one character")
  check(decimal, rlang::is_string(decimal, c(".", ",")), "a point or a comma")
  check(thin, (is.numeric(thin) || isFALSE(thin)) && isTRUE(thin >= 0), "a number of bases, or 0")
  known <- !inherits(try(iconv("", encoding, "UTF-8"), silent = TRUE), "try-error")
  check(TRUE, known, "one of iconvlist()", "encoding")
  list(
    chosen = chosen, markers = markers, sheet = sheet, sep = sep, decimal = decimal,
    encoding = encoding, thin = thin
  )
}
