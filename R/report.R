#' Write a report on a fit
#'
#' Writes one self-contained HTML page that you can send to a colleague: data quality, MOI,
#' haplotype frequencies, links, each sample's solution, and the settings and versions. Its tables
#' are searchable. To stay small it cuts the tables of links and of alleles short in a large study,
#' and says so; [litse_write()] writes them whole.
#'
#' It needs the packages rmarkdown, DT, ggplot2 and igraph, and pandoc, which comes with RStudio.
#'
#' To make a report of your own, start from the same template:
#' `rmarkdown::draft("my-report.Rmd", template = "report", package = "litse")`.
#'
#' @param fit A fit from [litse_fit()].
#' @param file The HTML file to write.
#' @param title The page's title.
#' @param overwrite Whether to replace `file` if it exists.
#' @return `file`, invisibly.
#' @examplesIf rlang::is_installed(c("rmarkdown", "DT", "ggplot2", "igraph"))
#' \donttest{
#' example <- litse_example()
#' fit <- litse_fit(example$loci, example$obs, control = litse_control(threads = 2))
#' if (rmarkdown::pandoc_available()) {
#'   litse_report(fit, tempfile(fileext = ".html"))
#' }
#' }
#' @export
litse_report <- function(fit, file = "litse-report.html", title = "Strain report",
                         overwrite = FALSE) {
  check_fit(fit)
  check_flag(overwrite)
  if (!rlang::is_string(title)) {
    abort_litse("{.arg title} must be one string.", "argument")
  }
  check_report_file(file, overwrite)
  check_report_tools()

  # Rendering beside `file` lets the finished page replace it in one step.
  folder <- tempfile(".litse-report-", normalizePath(dirname(file)))
  dir.create(folder)
  on.exit(unlink(folder, recursive = TRUE), add = TRUE)
  if (!file.rename(render_report(fit, title, folder), file)) {
    abort_litse("Could not write {.file {file}}. Is it open in another program?", "file")
  }
  invisible(file)
}

render_report <- function(fit, title, folder) {
  template <- system.file("rmarkdown/templates/report/skeleton/skeleton.Rmd", package = "litse")
  input <- file.path(folder, "report.Rmd")
  file.copy(template, input, copy.mode = FALSE)
  # The caller may be a document with chunks of the same names, and keeps its own options.
  rlang::local_options(knitr.duplicate.label = "allow", DT.warn.size = FALSE)
  rmarkdown::render(
    input,
    params = list(fit = fit), envir = new.env(parent = globalenv()), quiet = TRUE,
    # Pandoc takes metadata from its command line as plain text.
    output_options = list(pandoc_args = paste0("--metadata=title:", title))
  )
}

check_report_file <- function(file, overwrite, call = rlang::caller_env()) {
  if (!rlang::is_string(file) || !nzchar(file) || dir.exists(file)) {
    abort_litse("{.arg file} must name one file, like {.val report.html}.", "argument", call = call)
  }
  if (file.access(dirname(file), mode = 2) != 0) {
    problem <- "The folder {.file {dirname(file)}} does not exist, or cannot be written to."
    abort_litse(problem, "file", call = call)
  }
  if (file.exists(file) && !overwrite) {
    problem <- c("{.file {file}} exists.", i = "Set {.code overwrite = TRUE} to replace it.")
    abort_litse(problem, "file", call = call)
  }
}

check_report_tools <- function(call = rlang::caller_env()) {
  rlang::check_installed(c("rmarkdown", "DT", "ggplot2", "igraph"), "for the report.", call = call)
  if (!rmarkdown::pandoc_available()) {
    problem <- c(
      "The report needs pandoc, which was not found.",
      i = "Run R from RStudio, or install pandoc from {.url https://pandoc.org}."
    )
    abort_litse(problem, "pandoc", call = call)
  }
}
