# Step 1 of the app: the observations, and the optional loci and known strains.

# The arguments of litse_read() that settle what a file leaves open, with what to type in each.
app_read_options <- c(
  sample = "a column's name", locus = "a column's name", allele = "a column's name",
  reads = "a column's name", height = "a column's name", proportion = "a column's name",
  markers = "columns, parted by commas", sheet = "a sheet's name", sep = "such as ;",
  decimal = ". or ,", encoding = "such as windows-1252", thin = "bases between VCF sites"
)

app_data_ui <- function(id) {
  ns <- shiny::NS(id)
  options <- lapply(names(app_read_options), function(name) {
    shiny::textInput(ns(name), name, placeholder = app_read_options[[name]])
  })
  shiny::tagList(
    app_card(
      "Observations",
      app_hint(
        "One file or several, as they come from your instrument or pipeline: CSV, TSV, Excel,",
        "VCF or PMO. Help lists the formats."
      ),
      shiny::div(
        class = "upload",
        app_upload_ui(ns("obs")),
        shiny::actionButton(ns("example"), "Load the example", class = "btn-outline-primary")
      ),
      shiny::uiOutput(ns("obs_result")),
      shiny::tags$details(
        shiny::tags$summary("Reading options"),
        app_hint("Fill these in only if a message names one."),
        shiny::div(class = "fields", options)
      )
    ),
    shiny::div(
      class = "pair",
      app_card(
        "Loci (optional)",
        app_hint("Only for the dissertation's format: a table of bare proportions."),
        app_upload_ui(ns("loci")), shiny::uiOutput(ns("loci_result"))
      ),
      app_card(
        "Known strains (optional)",
        app_hint("Controls or reference strains, in the columns strain, locus and allele."),
        app_upload_ui(ns("strains")), shiny::uiOutput(ns("strains_result"))
      )
    )
  )
}

# Gives `obs`, `strains` and the `code` that reads them; `NULL` if any is missing or unreadable.
app_data_server <- function(id) {
  shiny::moduleServer(id, function(input, output, session) {
    obs_box <- app_upload_server("obs", multiple = TRUE)
    loci_box <- app_upload_server("loci")
    strains_box <- app_upload_server("strains")
    use_example <- shiny::reactiveVal(FALSE)
    shiny::observeEvent(obs_box$files(), use_example(FALSE))
    shiny::observeEvent(input$example, {
      for (upload in list(obs_box, loci_box, strains_box)) upload$clear()
      use_example(TRUE)
    })

    obs <- shiny::reactive({
      if (!is.null(obs_box$files())) {
        shiny::withProgress(
          app_read_upload(obs_box$files(), loci_box$files(), app_parse_options(input)),
          message = "Reading"
        )
      } else if (use_example()) {
        app_example()
      }
    })
    strains <- shiny::reactive({
      if (!is.null(strains_box$files())) app_read_strains(strains_box$files())
    })

    output$obs_result <- shiny::renderUI(app_read_result(obs()))
    output$strains_result <- shiny::renderUI(app_read_result(strains()))
    output$loci_result <- shiny::renderUI({
      if (!is.null(loci_box$files())) app_read_result(app_read_loci(loci_box$files()))
    })
    shiny::reactive({
      if (!is.null(obs()$value) && is.null(strains()$error)) {
        code <- c(call("<-", quote(obs), obs()$call), strains()$code)
        list(obs = obs()$value, strains = strains()$value, code = code)
      }
    })
  })
}

# The reading options that the user has filled in, as arguments of litse_read().
app_parse_options <- function(input) {
  options <- lapply(stats::setNames(nm = names(app_read_options)), function(id) input[[id]])
  options <- Filter(shiny::isTruthy, options)
  if (!is.null(options$markers)) {
    options$markers <- trimws(strsplit(options$markers, ",", fixed = TRUE)[[1]])
  }
  if (!is.null(options$thin)) {
    options$thin <- utils::type.convert(options$thin, as.is = TRUE)
  }
  options
}

app_example <- function() {
  obs <- litse_example()$obs
  found <- paste0("Loaded the simulated example: ", app_describe_obs(obs), ".")
  list(value = obs, messages = found, call = quote(litse_example()$obs))
}

# A table of strains reads like one of samples.
app_read_strains <- function(file) {
  outcome <- app_read_upload(file, options = list(sample = "strain"))
  if (is.null(outcome$error)) {
    names(outcome$value)[1] <- "strain"
    outcome$messages <- cli::pluralize("Read {length(unique(outcome$value$strain))} strain{?s}.")
    outcome$code <- rlang::exprs(strains <- !!outcome$call, names(strains)[1] <- "strain")
  }
  outcome
}

# The loci alone, for their preview; litse_read() reads them again with the observations.
app_read_loci <- function(file) {
  options <- read_options(list(), NULL, NULL, NULL, NULL, "UTF-8", NULL)
  outcome <- app_with_files(file, read_panel(file$name, options)$alleles)
  loci <- length(unique(outcome$value$locus))
  outcome$messages <- paste0("Read ", count_of(loci, "locus", "loci"), ".")
  outcome
}

app_read_result <- function(outcome) {
  shiny::tagList(
    app_note("problem", outcome$error),
    app_note("good", if (is.null(outcome$error)) as.character(outcome$messages)),
    app_note("caution", outcome$warnings),
    if (!is.null(outcome$value)) app_preview(outcome$value)
  )
}

app_describe_obs <- function(obs) {
  samples <- length(unique(obs$sample))
  loci <- length(unique(obs$locus))
  paste(count_of(samples, "sample"), "at", count_of(loci, "locus", "loci"))
}
