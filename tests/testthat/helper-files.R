example_file <- function(name) {
  system.file("extdata", name, package = "litse", mustWork = TRUE)
}

# A temporary file of lines, or of bytes.
file_of <- function(content, end = "\n", env = parent.frame()) {
  path <- withr::local_tempfile(.local_envir = env)
  writeBin(if (is.raw(content)) content else charToRaw(paste0(content, end, collapse = "")), path)
  path
}

read_quietly <- function(...) {
  suppressMessages(litse_read(...))
}

read_lines_of <- function(lines, ...) {
  read_quietly(file_of(lines), ...)
}

# Each row as one string, for short expectations.
rows_of <- function(obs) {
  do.call(paste, unname(obs))
}
