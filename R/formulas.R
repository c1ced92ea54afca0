# A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first.
formula_start <- "'*[-=+@\t\r]"

guard_formulas <- function(text) {
  risky <- grepl(paste0("^\\h*", formula_start), text, perl = TRUE) & !grepl("^-[0-9.]*$", text)
  replace(text, risky, paste0("'", text[risky]))
}

unguard_formulas <- function(text) {
  sub(paste0("^'(?=\\h*", formula_start, ")"), "", text, perl = TRUE)
}
