# Step 4 of the app: plots, searchable tables and a view of one sample.

app_results_ui <- function(id) {
  ns <- shiny::NS(id)
  plot <- function(name, height = 440) {
    app_card(NULL, shiny::plotOutput(ns(paste0(name, "_plot")), height = height))
  }
  table <- function(name, title, hint) {
    app_card(title, app_hint(hint), DT::DTOutput(ns(paste0(name, "_table"))))
  }
  pair <- function(...) shiny::div(class = "pair", ...)
  app_once_fitted(
    ns,
    shiny::uiOutput(ns("figures")),
    shiny::tabsetPanel(
      id = ns("view"),
      shiny::tabPanel("Overview", pair(plot("composition", 520), plot("moi", 520))),
      shiny::tabPanel(
        "Samples",
        table("samples", "Samples", "Click a sample to see its strains below."),
        plot("sample", "auto"),
        table("solutions", "Its solutions", "The most probable comes first, one strain a row."),
        table("neighbours", "Its links", "The samples with which it shares a strain.")
      ),
      shiny::tabPanel(
        "Haplotypes",
        pair(plot("frequencies", 520), table("frequencies", "Frequencies", paste(
          "Frequency is the share of strains, with its 95% interval.",
          "Prevalence is the share of samples."
        ))),
        table("haplotypes", "Alleles", "Up to 100 loci. The downloaded tables have them all.")
      ),
      shiny::tabPanel(
        "Links",
        plot("links", 600),
        table("links", "Links", paste(
          "Pairs of samples that carry the same strain, up to the 100,000 most probable.",
          "A common strain may be shared by chance, without transmission.",
          "All of one sample's links are under Samples."
        ))
      ),
      shiny::tabPanel(
        "Quality",
        pair(plot("fitted", 520), plot("noise", 520)),
        plot("trace"),
        table("loci", "Loci", "A higher concentration means more precise proportions.")
      )
    )
  )
}

app_results_server <- function(id, current_fit) {
  shiny::moduleServer(id, function(input, output, session) {
    app_track_fit(output, current_fit)
    fit <- shiny::reactive(shiny::req(current_fit()))
    samples <- shiny::reactive(litse_samples(fit()))
    solutions <- shiny::reactive(litse_solutions(fit()))
    frequencies <- shiny::reactive(litse_frequencies(fit()))
    links <- shiny::reactive(litse_links(fit()))
    chosen <- shiny::reactive({
      rows <- c(input$samples_table_rows_selected, 1)
      samples()[rows[rows <= nrow(samples())][[1]], ]
    })

    output$figures <- shiny::renderUI(app_figures(fit(), samples()))
    lapply(c("composition", "moi", "frequencies", "fitted", "noise", "trace"), function(type) {
      output[[paste0(type, "_plot")]] <- shiny::renderPlot(plot(fit(), type = type), res = 96)
    })
    output$links_plot <- shiny::renderPlot(plot(links()), res = 96)
    output$sample_plot <- shiny::renderPlot(
      plot(fit(), type = "sample", sample = chosen()$sample),
      res = 96, height = function() app_sample_height(chosen()$moi, nrow(litse_loci(fit())))
    )

    output$samples_table <- DT::renderDT(app_table(samples(), rows = 5, selection = "single"))
    output$solutions_table <- DT::renderDT(
      app_table(solutions()[solutions()$sample %in% chosen()$sample, ])
    )
    output$frequencies_table <- DT::renderDT(app_table(frequencies()))
    output$haplotypes_table <- DT::renderDT({
      haplotypes <- litse_haplotypes(fit(), wide = TRUE, haplotype = frequencies()$haplotype)
      app_table(haplotypes[seq_len(min(ncol(haplotypes), 101))])
    })
    output$neighbours_table <- DT::renderDT({
      involved <- links()$sample_1 == chosen()$sample | links()$sample_2 == chosen()$sample
      app_table(links()[involved, ], rows = 5)
    })
    output$links_table <- DT::renderDT(
      app_table(links()[utils::head(order(-links()$probability), 1e5), ])
    )
    output$loci_table <- DT::renderDT(app_table(litse_loci(fit())))
  })
}

app_figures <- function(fit, samples) {
  overview <- glance(fit)
  calls <- litse_calls(fit)
  sure <- calls$probability[calls$source == "observed"] >= 0.9
  figure <- function(value, label) shiny::div(shiny::strong(value), label)
  flagged <- sum(samples$status != "ok")
  cautions <- c(
    if (flagged > 0) {
      cli::pluralize("{flagged} sample{?s} need{?s/} a look: see the status column under Samples.")
    },
    if (!isTRUE(overview$converged)) "The fit did not converge: see the trace under Quality.",
    note_sparse_loci(fit)
  )
  shiny::tagList(
    shiny::div(
      class = "figures",
      figure(big(nrow(samples)), "samples"),
      figure(big(overview$loci), "loci"),
      figure(big(overview$haplotypes), "haplotypes"),
      figure(sprintf("%.2f", overview$mean_moi), "mean MOI"),
      figure(
        sprintf("%.0f%%", 100 * sum(sure) / max(length(sure), 1)),
        "of observed alleles have probability 0.9 or more"
      )
    ),
    app_note("caution", as.character(cautions))
  )
}

# Pixels for the picture of a sample: its heading and legend, then each line of loci.
app_sample_height <- function(moi, loci) {
  150 + sample_lines(loci) * (60 + 28 * max(moi, 1, na.rm = TRUE))
}

# Served a page at a time, so that its size does not matter to the browser.
app_table <- function(table, rows = 10, selection = "none") {
  table <- Filter(function(column) length(column) == 0 || !all(is.na(column)), as.list(table))
  widget <- DT::datatable(
    vctrs::new_data_frame(table),
    rownames = FALSE, style = "default", class = "row-border hover",
    selection = list(mode = selection, selected = if (selection == "single") 1),
    fillContainer = FALSE,
    options = list(dom = "ftip", pageLength = rows, order = list(), pagingType = "simple")
  )
  digits <- c(concentration = 0, probability = 3, proportion = 3, error = 5)
  for (name in names(Filter(is.double, table))) {
    widget <- DT::formatRound(widget, name, c(digits[names(digits) == name], 4)[[1]])
  }
  widget
}
