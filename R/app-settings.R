# Step 2 of the app: the method and its settings. Defaults and checks are litse_control()'s.

# A label, an explanation, and the step of the number box.
app_general_settings <- list(
  max_moi = list("Most strains (max_moi)", "A sample that shows more is marked too complex.", 1),
  max_solutions = list(
    "Solutions (max_solutions)", "How many of each sample's best answers to keep in the tables.", 1
  )
)

app_classic_settings <- list(
  smnc = list(
    "Search width (smnc)",
    "Partial answers kept at each locus, with their ties. More is slower and more thorough.", 1
  ),
  hmnc = list("Hard limit on the width (hmnc)", "The most that are kept, ties included.", 1),
  mfl = list(
    "Floating loci (mfl)", "Strain proportions are fixed once this many loci are searched.", 1
  ),
  mer = list(
    "Error ratio (mer)",
    "One more strain is accepted only if it cuts the error to this fraction.", 0.05
  ),
  am = list(
    "Additional strains (am)", "How many to try beyond the fewest that explain the alleles.", 1
  ),
  mi = list("Iterations (mi)", "The most rounds of estimating the population.", 1),
  qvd = list(
    "Tolerance (qvd)", "The rounds stop once the Q function changes by less than this.", 0.001
  )
)

app_settings_ui <- function(id) {
  ns <- shiny::NS(id)
  defaults <- litse_control()
  boxes <- function(settings) {
    shiny::div(class = "fields", unname(Map(function(name, about) {
      shiny::div(
        shiny::numericInput(ns(name), about[[1]], defaults[[name]], min = 0, step = about[[3]]),
        app_hint(about[[2]])
      )
    }, names(settings), settings)))
  }
  method <- function(name, about) shiny::tagList(shiny::strong(name), app_hint(about))
  shiny::tagList(
    app_card(
      "Method",
      shiny::radioButtons(
        ns("method"), NULL,
        width = "100%", choiceValues = c("joint", "classic"),
        choiceNames = list(
          method("Joint (recommended)", paste(
            "Samples help to phase one another, and the assay's noise is learnt from the data.",
            "There is nothing to tune."
          )),
          method("Classic", paste(
            "The algorithm as Hansen (2015) published it. It searches each sample alone, and needs",
            "proportions, heights or reads."
          ))
        )
      )
    ),
    app_card("General settings", boxes(app_general_settings)),
    shiny::conditionalPanel(
      "input.method == 'classic'",
      ns = ns, app_card("Settings of the classic method", boxes(app_classic_settings))
    ),
    shiny::uiOutput(ns("problem"))
  )
}

# Gives the `method`, the arguments of litse_control() as `control`, and any `error` in them.
app_settings_server <- function(id) {
  shiny::moduleServer(id, function(input, output, session) {
    settings <- shiny::reactive({
      method <- shiny::req(input$method)
      names <- names(c(app_general_settings, if (method == "classic") app_classic_settings))
      control <- lapply(stats::setNames(nm = names), function(name) as.double(input[[name]]))
      error <- app_attempt(do.call(litse_control, control))$error
      list(method = method, control = control, error = error)
    })
    output$problem <- shiny::renderUI(app_note("problem", settings()$error))
    settings
  })
}
