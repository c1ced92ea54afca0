# Step 5 of the app: the tables, the report, the fit and the R code that repeats the run.

app_download_ui <- function(id) {
  ns <- shiny::NS(id)
  offer <- function(name, title, about, label) {
    app_card(title, app_hint(about), shiny::downloadButton(ns(name), label, class = "btn-primary"))
  }
  app_once_fitted(
    ns,
    shiny::div(
      class = "fields offers",
      offer("tables", "Tables", "Every table of results, as CSV files in one archive.", "ZIP"),
      offer("report", "Report", "One page to send to a colleague. It takes a few seconds.", "HTML"),
      offer("fit", "Fit", "To carry on in R: load it with readRDS().", "RDS"),
      offer("script", "R code", "Repeats this run, in the folder that holds your files.", "R")
    ),
    app_card("The R code", shiny::verbatimTextOutput(ns("code")))
  )
}

app_download_server <- function(id, fit, script) {
  shiny::moduleServer(id, function(input, output, session) {
    app_track_fit(output, fit)
    offer <- function(name, write) {
      shiny::downloadHandler(name, function(file) {
        shiny::req(fit())
        outcome <- shiny::withProgress(app_attempt(write(file)), message = paste("Writing", name))
        if (!is.null(outcome$error)) {
          shiny::showNotification(outcome$error, duration = NULL, type = "error")
          shiny::req(FALSE)
        }
      })
    }
    output$tables <- offer("litse-tables.zip", function(file) app_zip_tables(fit(), file))
    output$report <- offer("litse-report.html", function(file) litse_report(fit(), file))
    output$fit <- offer("litse-fit.rds", function(file) saveRDS(fit(), file))
    output$script <- offer("litse-run.R", function(file) cli::cat_line(script(), file = file))
    output$code <- shiny::renderText(sep = "\n", if (!is.null(fit())) script())
  })
}

app_zip_tables <- function(fit, file) {
  folder <- tempfile()
  on.exit(unlink(folder, recursive = TRUE), add = TRUE)
  litse_write(fit, folder)
  zip::zipr(file, list.files(folder, full.names = TRUE), compression_level = 3)
}

# The lines of a script that repeats a run.
app_script <- function(data, settings) {
  control <- paste0("  ", names(settings$control), " = ", vapply(settings$control, deparse1, ""))
  fit <- rlang::call2(
    "litse_fit",
    obs = quote(obs), method = settings$method,
    !!!if (!is.null(data$strains)) list(strains = quote(strains)),
    control = quote(control)
  )
  c(
    paste("# Made with litse", utils::packageVersion("litse")),
    "library(litse)",
    "",
    # Deparsing quotes and escapes the names of the user's files and columns.
    vapply(data$code, deparse1, ""),
    "control <- litse_control(", paste(control, collapse = ",\n"), ")",
    paste("fit <-", deparse1(fit)),
    "",
    "litse_write(fit, \"litse-tables\")",
    "litse_report(fit, \"litse-report.html\")"
  )
}
