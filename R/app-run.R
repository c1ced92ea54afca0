# Step 3 of the app: run the fit, show its progress, and cancel it.

app_run_ui <- function(id) {
  ns <- shiny::NS(id)
  app_card(
    "Run the fit",
    shiny::uiOutput(ns("plan")),
    shiny::uiOutput(ns("progress"), class = "steady"),
    shiny::uiOutput(ns("button"), class = "steady"),
    shiny::uiOutput(ns("outcome"))
  )
}

# Gives the fit of the present data and settings, or `NULL`.
app_run_server <- function(id, data, settings) {
  shiny::moduleServer(id, function(input, output, session) {
    job <- shiny::reactiveVal()
    progress <- shiny::reactiveVal()
    outcome <- shiny::reactiveVal()
    ready <- shiny::reactive(!is.null(data()) && is.null(settings()$error))
    end_job <- function(ending = NULL) {
      outcome(ending)
      if (!is.null(job())) job()$kill()
      job(NULL)
    }

    # Results never outlive their inputs. This comes first when a change arrives with a click.
    shiny::observeEvent(list(data(), settings()), priority = 1, {
      end_job(if (!is.null(job())) list(stopped = "Cancelled, because the inputs changed."))
    })
    shiny::observeEvent(input$cancel, if (!is.null(job())) end_job(list(stopped = "Cancelled.")))
    session$onSessionEnded(function() shiny::isolate(end_job()))

    shiny::observeEvent(input$start, {
      shiny::req(ready(), is.null(job()))
      outcome(NULL)
      progress(list(step = "Starting", share = 0))
      job(app_job_start(data(), settings()))
    })
    shiny::observe({
      if (shiny::req(job())$is_alive()) {
        shiny::invalidateLater(100)
        news <- app_job_progress(job())
        if (!is.null(news)) progress(news)
      } else {
        shiny::isolate(end_job(app_job_outcome(job())))
      }
    })

    output$plan <- shiny::renderUI(app_run_plan(data(), settings()))
    output$button <- shiny::renderUI(app_run_button(session$ns, ready(), !is.null(job())))
    output$progress <- shiny::renderUI(if (!is.null(job())) app_run_progress(progress()))
    output$outcome <- shiny::renderUI(shiny::tagList(
      app_note("plain", outcome()$stopped),
      app_note("problem", outcome()$error),
      app_note("good", if (!is.null(outcome()$value)) "Finished. The results are in step 4."),
      app_note("caution", outcome()$warnings)
    ))
    shiny::reactive(outcome()$value)
  })
}

app_run_plan <- function(data, settings) {
  if (is.null(data)) {
    return(app_note("plain", "Upload your observations in step 1, or load the example."))
  }
  if (!is.null(settings$error)) {
    return(app_note("problem", paste0("Correct the settings in step 2.\n", settings$error)))
  }
  plan <- c(
    Data = app_describe_obs(data$obs),
    `Known strains` = if (!is.null(data$strains)) length(unique(data$strains$strain)),
    Method = settings$method,
    Settings = paste(names(settings$control), "=", settings$control, collapse = ", ")
  )
  shiny::tags$dl(unname(Map(
    function(name, value) shiny::tagList(shiny::tags$dt(name), shiny::tags$dd(value)),
    names(plan), plan
  )))
}

app_run_button <- function(ns, ready, running) {
  if (running) {
    shiny::actionButton(ns("cancel"), "Cancel", class = "btn-outline-primary")
  } else if (ready) {
    shiny::actionButton(ns("start"), "Run", class = "btn-primary")
  }
}

app_run_progress <- function(progress) {
  shiny::div(
    class = "running",
    shiny::span(class = "running-step", progress$step),
    shiny::span(class = "hint", label_percent(progress$share)),
    shiny::tags$progress(value = progress$share, max = 1, `aria-label` = progress$step)
  )
}
