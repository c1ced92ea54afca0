test_that("the laboratory mixtures are all fitted, and each solution shows what was seen", {
  path <- test_path("../../../shared/data/tessema-mixtures/obs.csv")
  skip_if_not(file.exists(path), "the real data in ../shared are absent")
  obs <- utils::read.csv(path, colClasses = c(sample = "character"))
  for (method in c("classic", "imh")) {
    fit <- litse_fit(obs, method = method, control = litse_control(threads = 2))
    expect_equal(litse_samples(fit)$status, rep("ok", 42))
    calls <- litse_calls(fit)
    observed <- calls[calls$source == "observed", ]
    key <- function(rows) paste(rows$sample, rows$locus, rows$allele)
    expect_setequal(key(observed), key(obs[obs$reads > 0, ]))
  }
})
