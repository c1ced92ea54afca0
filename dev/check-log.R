# Fails unless R CMD check finished with no error, warning or note, but for a new submission's.
# Usage: Rscript dev/check-log.R litse.Rcheck/00check.log

log <- commandArgs(trailingOnly = TRUE)[1]
if (!any(startsWith(readLines(log), "Status: "))) stop("R CMD check did not finish", call. = FALSE)

checks <- tools::check_packages_in_dir_details(logs = log)
said <- trimws(gsub("Maintainer: [^\n]*|New submission", "", checks$Output))
new_submission <- checks$Check == "CRAN incoming feasibility" & said == ""
problems <- checks[!checks$Status %in% c("OK", "INFO") & !new_submission, ]

if (nrow(problems) > 0) {
  print(problems)
  stop("R CMD check is not clean", call. = FALSE)
}
