# Runs the R code blocks of a Markdown file in order, in an empty folder. Calls that install
# packages or wait for a person are left out.
# Usage: Rscript dev/run-examples.R README.md

left_out <- c("install.packages", "install_local", "install_git", "litse_app")

r_code <- function(path) {
  page <- xml2::read_xml(commonmark::markdown_xml(readLines(path)))
  blocks <- xml2::xml_find_all(xml2::xml_ns_strip(page), "//code_block[@info='r' or @info='R']")
  parse(text = xml2::xml_text(blocks))
}

local({
  path <- commandArgs(trailingOnly = TRUE)[1]
  code <- Filter(function(call) !any(all.names(call) %in% left_out), r_code(path))
  cat(path, "has", length(code), "R calls to run\n")
  setwd(tempdir())
  source(exprs = code, echo = TRUE, local = globalenv())
  invisible()
})
