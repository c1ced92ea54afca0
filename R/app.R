#' Start the web app
#'
#' Opens a page on which you upload a file, choose settings, run the fit, look through the results
#' and download them, with no code to write. The app takes every format of [litse_read()], and
#' gives you the R code that repeats the run. Fits run in a background R process, so they can be
#' cancelled. Stop the app with Ctrl-C, or Esc in RStudio.
#'
#' It needs the packages shiny, bslib, DT, callr, zip, ggplot2 and igraph, and for the report what
#' [litse_report()] needs.
#'
#' @param port The port to listen on. `NULL` picks a free one.
#' @param host The address to listen on. By default only this computer can connect. The app has no
#'   login, so on any other address everyone who can reach it can run fits on this computer.
#' @param browse Whether to open the app in your browser.
#' @param max_upload The size of the largest file to accept, in megabytes.
#' @return Nothing, once the app is stopped.
#' @examplesIf interactive()
#' litse_app()
#' @export
litse_app <- function(port = NULL, host = "127.0.0.1", browse = interactive(), max_upload = 2000) {
  rlang::check_installed(app_packages, "to run the app.")
  if (!is.null(port)) {
    check_number(port, 1, 65535, whole = TRUE)
  }
  check_number(max_upload, 0, Inf, open = "min")
  rlang::local_options(shiny.maxRequestSize = max_upload * 1024^2)
  app <- shiny::shinyApp(app_ui(max_upload), app_server)
  shiny::runApp(app, port = port, host = host, launch.browser = browse)
  invisible()
}

app_packages <- c("shiny", "bslib", "DT", "callr", "zip", "ggplot2", "igraph")

app_ui <- function(max_upload) {
  step <- function(number, title, ...) {
    label <- shiny::tagList(shiny::span(class = "step-number", number), title)
    shiny::tabPanel(label, value = tolower(title), ...)
  }
  shiny::fluidPage(
    title = "litse", lang = "en",
    theme = bslib::bs_theme(version = 5, primary = plot_palette[["blue"]]),
    shiny::tags$head(shiny::tags$link(rel = "icon", href = "data:,")),
    shiny::includeCSS(system.file("app", "style.css", package = "litse")),
    shiny::tags$header(
      shiny::h1("litse"),
      shiny::span("Recover the strains of mixed malaria infections")
    ),
    shiny::tabsetPanel(
      id = "step", type = "pills",
      step(1, "Data", app_data_ui("data"), app_next("to_settings", "Next: settings")),
      step(2, "Settings", app_settings_ui("settings"), app_next("to_run", "Next: run")),
      step(3, "Run", app_run_ui("run")),
      step(4, "Results", app_results_ui("results")),
      step(5, "Download", app_download_ui("download")),
      step("?", "Help", shiny::htmlTemplate(
        system.file("app", "help.html", package = "litse"),
        max_upload = big(max_upload), document_ = FALSE
      ))
    )
  )
}

# Each step hands a reactive value to the next, which is `NULL` until the step is complete.
app_server <- function(input, output, session) {
  data <- app_data_server("data")
  settings <- app_settings_server("settings")
  fit <- app_run_server("run", data, settings)
  app_results_server("results", fit)
  app_download_server("download", fit, shiny::reactive(app_script(data(), settings())))

  go_to <- function(step) shiny::updateTabsetPanel(session, "step", step)
  shiny::observeEvent(input$to_settings, go_to("settings"))
  shiny::observeEvent(input$to_run, go_to("run"))
  shiny::observeEvent(fit(), if (identical(input$step, "run")) go_to("results"))
}
