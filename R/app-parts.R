# What the steps of the app share. Text reaches the page only as the child of a tag or as the cell
# of a DT table, and both escape it.

app_card <- function(title, ...) {
  shiny::tags$section(class = "box", if (!is.null(title)) shiny::h2(title), ...)
}

app_hint <- function(...) {
  shiny::p(class = "hint", ...)
}

# `kind` is "good", "caution", "problem" or "plain".
app_note <- function(kind, text) {
  role <- if (kind == "problem") "alert" else "status"
  lapply(text, shiny::div, class = paste("note", kind), role = role)
}

app_next <- function(id, label) {
  shiny::div(class = "next", shiny::actionButton(id, label, class = "btn-primary"))
}

# Shows `...` while the module's output `ready` is true, and else says what to do first.
app_once_fitted <- function(ns, ...) {
  advice <- "There are no results for the present data and settings. Run the fit in step 3."
  shiny::tagList(
    shiny::conditionalPanel("!output.ready", ns = ns, app_card(NULL, app_note("plain", advice))),
    shiny::conditionalPanel("output.ready", ns = ns, shiny::div(class = "results", ...))
  )
}

app_track_fit <- function(output, fit) {
  output$ready <- shiny::reactive(!is.null(fit()))
  shiny::outputOptions(output, "ready", suspendWhenHidden = FALSE)
}

# The first rows of a table.
app_preview <- function(table, rows = 6) {
  cells <- lapply(utils::head(table, rows), function(column) {
    text <- if (is.double(column)) formatC(column, digits = 3, format = "fg") else column
    label_short(ifelse(is.na(column), "", as.character(text)), 28)
  })
  line <- function(tag, texts) shiny::tags$tr(lapply(unname(texts), tag))
  shiny::div(class = "preview", shiny::tags$table(
    class = "table table-sm",
    shiny::tags$thead(line(shiny::tags$th, names(cells))),
    shiny::tags$tbody(.mapply(function(...) line(shiny::tags$td, c(...)), unname(cells), NULL))
  ))
}

# Evaluates `expr`, and gives its `value` or its `error`, with its `messages` and `warnings`, as
# plain text.
app_attempt <- function(expr) {
  rlang::local_options(cli.condition_width = Inf, cli.num_colors = 1, cli.hyperlink = FALSE)
  outcome <- list()
  keep <- function(as, restart = NULL) {
    function(condition) {
      outcome[[as]] <<- c(outcome[[as]], trimws(cli::ansi_strip(conditionMessage(condition))))
      if (!is.null(restart)) tryInvokeRestart(restart)
      NULL
    }
  }
  value <- tryCatch(
    withCallingHandlers(
      expr,
      message = keep("messages", "muffleMessage"), warning = keep("warnings", "muffleWarning")
    ),
    error = keep("error")
  )
  c(list(value = value), outcome)
}
