# A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first.
formula_start <- "'*[-=+@\t\r]"

guard_formulas <- function(text) {
  risky <- grep(paste0("^\\h*", formula_start), vctrs::vec_unique(text), perl = TRUE, value = TRUE)
  risky <- which(text %in% risky[!grepl("^-[0-9.]*$", risky)])
  replace(text, risky, paste0("'", text[risky]))
}

unguard_formulas <- function(text) {
  sub(paste0("^'(?=\\h*", formula_start, ")"), "", text, perl = TRUE)
}
