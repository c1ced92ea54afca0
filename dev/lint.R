# Lints all R code that git does not ignore: the package, its tests, vignettes, inst/ and dev/.

files <- system("git ls-files --cached --others --exclude-standard", intern = TRUE)
files <- files[grepl("[.](R|Rmd)$", files) & file.exists(files)]

lints <- Filter(length, lapply(files, lintr::lint))
for (found in lints) print(found)
cat("lintr:", sum(lengths(lints)), "lints in", length(files), "files\n")
quit(status = length(lints) > 0)
