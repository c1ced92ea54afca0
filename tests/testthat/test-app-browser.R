skip_if_no_browser()

folder <- withr::local_tempdir()
app <- local_app()
page <- local_browser()

save_csv <- function(table, name) {
  utils::write.csv(table, file.path(folder, name), row.names = FALSE)
  file.path(folder, name)
}

go_to <- function(step) page$click(sprintf("a[data-value='%s']", step))

run_fit <- function() {
  go_to("run")
  page$click("#run-start")
  page$see("#results-composition_plot img")
}

running_fits <- function() {
  children <- ps::ps_children(app$process$as_ps_handle())
  sum(vapply(children, ps::ps_name, "") %in% c("R", "Rterm.exe"))
}

test_that("a bad file shows its error beside the upload, and the example then runs", {
  page$open(app$url)
  page$upload("#data-obs-file", save_csv(data.frame(day = 1:2, note = "fever"), "diary.csv"))
  expect_match(page$read("#data-obs_result .problem", "diary.csv"), "column")
  go_to("run")
  page$read("#run-plan", "Upload your observations")
  expect_equal(page$text("#run-button"), "")

  go_to("data")
  page$click("#data-example")
  expect_match(page$read("#data-obs_result .good", "example"), "40 samples at 24 loci")
  run_fit()
  expect_match(page$read("#results-figures", "samples"), "^40\nsamples\n24\nloci")
})

test_that("an upload is fitted, shown and downloaded, with its labels as text", {
  label <- "<b id='label'>S01</b> \"one\""
  obs <- litse_example()$obs
  obs$sample[obs$sample == "S01"] <- label
  page$open(app$url)
  page$upload("#data-obs-file", save_csv(obs, "it's my study.csv"))
  page$read("#data-obs_result table", label)
  run_fit()

  go_to("Samples")
  page$read("#results-solutions_table", label)
  page$type("#results-samples_table input[type=search]", "S17")
  page$read("#results-samples_table", "filtered")
  page$click("#results-samples_table tbody td")
  page$read("#results-solutions_table", "S17")
  page$read("#results-neighbours_table tbody", "S17")
  page$see("#results-sample_plot img")
  plots <- c(Haplotypes = "frequencies", Links = "links", Quality = "trace")
  for (view in names(plots)) {
    go_to(view)
    page$see(sprintf("#results-%s_plot img", plots[[view]]))
  }
  expect_equal(page$run("return $('#label, .shiny-output-error:visible').length"), 0)

  go_to("download")
  fit <- readRDS(page$download("#download-fit", "litse-fit.rds"))
  zip::unzip(page$download("#download-tables", "litse-tables.zip"), exdir = folder)
  expect_setequal(utils::read.csv(file.path(folder, "samples.csv"))$sample, obs$sample)

  # The code, run beside the file, repeats the fit.
  code <- parse(page$download("#download-script", "litse-run.R"))
  again <- new.env()
  withr::local_options(litse.threads = 2)
  withr::with_dir(folder, suppressMessages(eval(utils::head(code, -2), again)))
  expect_equal(litse_solutions(again$fit), litse_solutions(fit))

  skip_if_not_installed("rmarkdown")
  skip_if_not(rmarkdown::pandoc_available(), "pandoc is not installed")
  page$open(paste0("file://", page$download("#download-report", "litse-report.html")))
  page$read("#solutions tbody", label)
  expect_null(page$run("return document.getElementById('label')"))
})

test_that("results go when a setting or a file changes", {
  page$open(app$url)
  page$click("#data-example")
  run_fit()
  go_to("settings")
  page$type("#settings-max_moi", "99")
  expect_match(page$read("#settings-problem", "99"), "max_moi")
  go_to("results")
  page$read(".tab-pane[data-value=results]", "no results")

  go_to("settings")
  page$type("#settings-max_moi", "5")
  go_to("run")
  page$read("#run-plan", "max_moi = 5")
  run_fit()
  go_to("data")
  page$upload("#data-obs-file", save_csv(data.frame(day = 1), "diary.csv"))
  page$see("#data-obs_result .problem")
  go_to("download")
  expect_false(grepl("ZIP", page$read(".tab-pane[data-value=download]", "no results")))
})

test_that("a file over 5 MB runs in the background, names its step, and can be cancelled", {
  obs <- withr::with_seed(1, litse_simulate(n_samples = 3000, moi = 4)$obs)
  path <- save_csv(obs, "large.csv")
  expect_gt(file.size(path), 5 * 1024^2)
  page$open(app$url)
  page$upload("#data-obs-file", path)
  page$read("#data-obs_result", "3,000 samples")

  # A search this wide would take many minutes.
  go_to("settings")
  page$click("input[value=classic]")
  page$type("#settings-hmnc", "5000")
  page$type("#settings-smnc", "5000")
  go_to("run")
  page$read("#run-plan", "smnc = 5000")
  page$click("#run-start")
  wait_until(function() page$text(".running-step") != "Starting", "the fit to name its step")
  expect_equal(running_fits(), 1)
  page$click("#run-cancel")
  page$read("#run-outcome", "Cancelled")
  expect_equal(running_fits(), 0)

  # Reloading the page ends its run too.
  page$click("#run-start")
  page$see("#run-cancel")
  page$send("/refresh", rlang::set_names(list()))
  expect_true(wait_until(function() running_fits() == 0, "the fit to end"))
})
