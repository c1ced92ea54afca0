#' Summarise a fit
#'
#' `print()` gives a fit's size and main findings. `summary()` adds the commonest strains, and the
#' samples and loci to check first: the samples that are not `"ok"` and then the least certain, and
#' the loci with the lowest concentration or, without one, the most false alleles.
#'
#' Both say when loci were read in under half of the samples. A solution's probability covers every
#' locus, so guesses at those make it low even where the alleles that were read are sure.
#'
#' @inheritParams glance.litse_fit
#' @return `summary()` gives a list of tibbles: `glance`, `status` (the number of samples with
#'   each), `moi` (the number of best solutions with each), `strains`, `worst_samples` and
#'   `worst_loci`. `print()` gives its argument, invisibly.
#' @export
#' @examples
#' fit <- litse_fit(litse_example()$obs, control = litse_control(threads = 2))
#' fit
#' summary(fit)
summary.litse_fit <- function(object, ...) {
  check_fit(object)
  samples <- litse_samples(object)
  loci <- litse_loci(object)
  first <- function(table, order, n) vctrs::vec_slice(table, utils::head(order, n))
  top <- utils::head(seq_along(object$frequencies$haplotype), 3)
  parts <- list(
    glance = glance(object),
    status = count_values(samples$status, "status"),
    moi = count_values(samples$moi, "moi"),
    strains = frequency_table(
      object$haplotypes[object$frequencies$haplotype[top]],
      lapply(object$frequencies$estimates, `[`, top)
    ),
    worst_samples = first(samples, order(samples$status == "ok", samples$probability), 3),
    worst_loci = first(loci, order(loci$concentration, -loci$false_rate, loci$samples_read), 3)
  )
  structure(parts, headline = headline(object), class = "summary.litse_fit")
}

#' @rdname summary.litse_fit
#' @export
print.litse_fit <- function(x, ...) {
  check_fit(x)
  writeLines(c(headline(x), "See summary(), litse_calls() and litse_frequencies()."))
  invisible(x)
}

#' @export
print.summary.litse_fit <- function(x, ...) {
  writeLines(attr(x, "headline"))
  show <- function(title, table) {
    # Leaves out what the method does not estimate.
    table <- Filter(function(column) !all(is.na(column)), table)
    if (length(table) > 0) {
      cat("\n", title, "\n", sep = "")
      # As row names, the labels are repeated where a wide table wraps.
      print(data.frame(table[-1], row.names = table[[1]]), digits = 2)
    }
  }
  show("Commonest strains", x$strains)
  show("Samples to check first", x$worst_samples[names(x$worst_samples) != "floor"])
  show("Loci to check first", x$worst_loci)
  invisible(x)
}

headline <- function(fit) {
  whole <- glance(fit)
  samples <- litse_samples(fit)
  status <- count_values(samples$status, "status")
  moi <- count_values(samples$moi, "moi")
  c(
    sprintf(
      "<litse_fit> %s at %s (%s), %s method",
      count_of(whole$samples, "sample"), count_of(whole$loci, "locus", "loci"),
      fit$measure, fit$method
    ),
    sprintf(
      "Samples:   %s; %s phased with a probability of 0.9 or more",
      toString(paste(big(status$samples), status$status)),
      big(sum(samples$probability >= 0.9, na.rm = TRUE))
    ),
    sprintf(
      "MOI:       mean %.2f (%s)", whole$mean_moi, toString(sprintf("%d: %d", moi$moi, moi$samples))
    )[nrow(moi) > 0],
    paste0(
      "Strains:   ", big(whole$haplotypes), " found",
      if (!is.na(whole$unseen)) sprintf("; unseen ones are %.1f%% of parasites", 100 * whole$unseen)
    ),
    paste(
      "Converged:", if (whole$converged) "yes, in" else "NO, stopped after",
      count_of(whole$iterations, "iteration")
    ),
    strwrap(note_sparse_loci(fit), 69, initial = "Note:      ", prefix = strrep(" ", 11))
  )
}

note_sparse_loci <- function(fit) {
  sparse <- sum(fit$samples_read < sum(fit$quality$loci_read > 0) / 2)
  if (sparse > 0) {
    cli::pluralize(
      "{sparse} loc{?us was/i were} read in under half of the samples, and guesses there lower ",
      "the solutions' probabilities. Judge each allele by litse_calls(), or fit without the loci ",
      "whose samples_read is low in litse_loci()."
    )
  }
}

count_values <- function(values, name) {
  counts <- vctrs::vec_count(values[!is.na(values)], sort = "key")
  stats::setNames(tibble::as_tibble(counts), c(name, "samples"))
}
