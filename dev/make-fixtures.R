# Saves a small fit of each method, in the installed package's format, for the tests to open.
# Run it from the package's root whenever `fit_format` rises, and keep the older files.

library(litse)

example <- litse_example()
obs <- subset(example$obs, sample %in% unique(sample)[1:8] & locus %in% unique(locus)[1:6])
folder <- file.path("tests", "testthat", "fixtures")
dir.create(folder, showWarnings = FALSE)

for (method in c("joint", "classic", "imh")) {
  fit <- litse_fit(obs, method = method, control = litse_control(max_solutions = 3))
  saveRDS(fit, file.path(folder, sprintf("fit-%s-%d.rds", method, fit$format)), compress = "xz")
}
