for (package in app_packages) skip_if_not_installed(package)

# A file as Shiny hands it over: under a name of Shiny's, with the user's name beside it.
as_upload <- function(path, name = basename(path)) {
  stored <- tempfile()
  file.copy(path, stored)
  data.frame(name = name, datapath = stored)
}

shipped <- function(name) system.file("extdata", name, package = "litse")

test_that("the dissertation's two files are previewed and read", {
  shiny::testServer(app_data_server, {
    session$setInputs(`loci-file` = as_upload(shipped("loci.csv")))
    expect_match(output$loci_result$html, "Read 3 loci")
    expect_null(session$returned())

    session$setInputs(`obs-file` = as_upload(shipped("proportions.csv")))
    direct <- suppressMessages(litse_read(shipped("proportions.csv"), shipped("loci.csv")))
    expect_equal(session$returned()$obs, direct)
    expect_equal(
      session$returned()$code[[1]],
      quote(obs <- litse_read("proportions.csv", loci = "loci.csv"))
    )
  })
})

test_that("a reading option settles what a file leaves open", {
  path <- withr::local_tempfile()
  writeLines(c("who,locus,allele,reads", "P1,L1,a,10"), path)
  shiny::testServer(app_data_server, {
    session$setInputs(`obs-file` = as_upload(path, "run.csv"))
    expect_null(session$returned())
    session$setInputs(sample = "who")
    expect_equal(session$returned()$obs$sample, "P1")
  })
})

test_that("the script reads known strains, and keeps any file name as text", {
  withr::local_dir(withr::local_tempdir())
  withr::local_options(litse.threads = 2)
  name <- "a'); stop('b') # `c`.csv"
  utils::write.csv(toy_strains(), name, row.names = FALSE)
  utils::write.csv(toy_obs(), "obs.csv", row.names = FALSE)
  shiny::testServer(app_data_server, {
    session$setInputs(`obs-file` = as_upload("obs.csv"), `strains-file` = as_upload(name))
    script <- app_script(session$returned(), list(method = "joint", control = list(max_moi = 3)))
    again <- new.env()
    suppressMessages(eval(utils::head(parse(text = script), -2), again))
    expect_equal(again$fit$control$max_moi, 3)
    expect_setequal(litse_frequencies(again$fit)$haplotype, c("A", "B", "C"))

    # Bad strains hold up the run until they are removed.
    session$setInputs(`strains-file` = as_upload(shipped("proportions.csv")))
    expect_null(session$returned())
    session$setInputs(`strains-clear` = 1)
    expect_null(session$returned()$strains)
    expect_equal(nrow(session$returned()$obs), nrow(toy_obs()))
  })
})

test_that("a job hands back the fit's error, and a killed one says that it stopped", {
  skip_on_cran()
  settings <- list(method = "classic", control = list())
  start <- function() app_job_start(list(obs = toy_obs()[1:3]), settings)
  job <- start()
  job$wait()
  expect_match(app_job_outcome(job)$error, "presence only")
  job <- start()
  job$kill()
  expect_match(app_job_outcome(job)$error, "stopped early")
})

test_that("the app listens on localhost by default, and refuses bad arguments", {
  expect_equal(formals(litse_app)$host, "127.0.0.1")
  expect_error(litse_app(port = "http"), "`port`", class = "litse_error")
  expect_error(litse_app(max_upload = 0), "`max_upload`", class = "litse_error")
})
