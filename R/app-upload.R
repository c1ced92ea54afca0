# One upload box of the app, with a link that empties it.

app_upload_ui <- function(id) {
  ns <- shiny::NS(id)
  shiny::div(class = "upload", shiny::uiOutput(ns("box")), shiny::uiOutput(ns("clear_link")))
}

# Gives `files()`, a table of `name` and `datapath` or `NULL` if there are none, and `clear()`.
app_upload_server <- function(id, multiple = FALSE) {
  shiny::moduleServer(id, function(input, output, session) {
    files <- shiny::reactiveVal()
    cleared <- shiny::reactiveVal(0)
    clear <- function() {
      files(NULL)
      cleared(cleared() + 1)
    }
    shiny::observeEvent(input$file, files(input$file))
    shiny::observeEvent(input$clear, clear())

    # Only drawing a file input afresh empties it.
    output$box <- shiny::renderUI({
      cleared()
      shiny::fileInput(session$ns("file"), NULL, multiple, placeholder = "or drop a file here")
    })
    output$clear_link <- shiny::renderUI(
      if (!is.null(files())) shiny::actionLink(session$ns("clear"), "Remove")
    )
    list(files = files, clear = clear)
  })
}

# Shiny stores "run.tsv.gz" as "0.gz". This evaluates `expr` in a folder that has the files under
# their own names, so that messages name them and the user can run the very same code.
app_with_files <- function(files, expr) {
  if (anyDuplicated(files$name)) {
    return(list(error = "Two of the files have the same name. Rename one, and upload it again."))
  }
  folder <- tempfile()
  dir.create(folder)
  file.copy(files$datapath, file.path(folder, basename(files$name)))
  home <- setwd(folder)
  on.exit(setwd(home), add = TRUE)
  on.exit(unlink(folder, recursive = TRUE), add = TRUE)
  app_attempt(expr)
}

# Calls litse_read() on uploads. Gives what app_attempt() does, and the `call`.
app_read_upload <- function(files, loci = NULL, options = list()) {
  options$loci <- loci$name
  call <- rlang::call2("litse_read", files$name, !!!options)
  c(app_with_files(rbind(files, loci), eval(call)), list(call = call))
}
