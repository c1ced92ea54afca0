for (package in c("rmarkdown", "DT", "ggplot2", "igraph")) skip_if_not_installed(package)
skip_if_not(rmarkdown::pandoc_available(), "pandoc is not installed")

obs <- litse_example()$obs
obs <- obs[obs$sample < "S09", ]
obs$sample[obs$sample == "S01"] <- "</script><b>first</b> `r 6 * 7`"
obs$locus[obs$locus == "TA1"] <- "<i>TA1</i>"
fit <- litse_fit(obs, control = litse_control(threads = 2, max_moi = 7))

test_that("the report is one page with every section and sample, and labels stay text", {
  folder <- withr::local_tempdir()
  file <- file.path(folder, "my report.html")
  expect_silent(litse_report(fit, file, title = "<u>Site</u> *one*"))
  expect_equal(dir(folder, all.files = TRUE, no.. = TRUE), "my report.html")

  page <- paste(readLines(file, warn = FALSE), collapse = " ")
  has <- function(text) grepl(text, page, fixed = TRUE)
  for (section in c("Data quality", "MOI", "Frequencies", "Links", "Solutions", "Settings")) {
    expect_true(has(paste0("<h2>", section, "</h2>")), label = section)
  }
  expect_true(all(vapply(sprintf("\"S%02d\"", 2:8), has, TRUE)))
  expect_match(page, "<strong>[0-9]+%</strong> of observed alleles")
  expect_false(has("under half"))
  expect_true(has("max_moi <strong>7</strong>"))
  expect_false(grepl("<(script|link|img)[^>]* (src|href)=\"(?!data:)", page, perl = TRUE))

  expect_true(has("&lt;b&gt;first&lt;/b&gt; `r 6 * 7`"))
  expect_true(has("&lt;u&gt;Site&lt;/u&gt; *one*"))
  expect_false(has("<b>first") || has("<i>TA1") || has("<u>Site"))
})

test_that("a file is never replaced unasked, and a bad place is refused", {
  file <- withr::local_tempfile()
  writeLines("mine", file)
  expect_error(litse_report(fit, file), "overwrite = TRUE", class = "litse_error_file")
  expect_equal(readLines(file), "mine")
  expect_error(litse_report(fit, file.path(tempfile(), "a.html")), class = "litse_error_file")
  expect_error(litse_report(fit, tempdir()), class = "litse_error_argument")
  expect_error(litse_report(obs, tempfile()), class = "litse_error")
})

test_that("the template is offered as a draft", {
  file <- withr::local_tempfile(fileext = ".Rmd")
  draft <- rmarkdown::draft(file, "report", "litse", edit = FALSE)
  expect_named(rmarkdown::yaml_front_matter(draft)$params, "fit")
})
