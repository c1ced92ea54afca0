#' Phase new samples against a fitted population
#'
#' Phases new samples with the joint method, guided by the strains, MOI and assay noise of a fit of
#' any method. The fit may have been saved and read back.
#'
#' New alleles and new strains are welcome. The fit's strains keep their names, even if the new
#' samples respell a few loci that were in doubt: one locus, or up to 5% of them. A haplotype that
#' differs at more is a new strain, and gets a name that the fit does not use.
#'
#' The loci are the fit's: any others are left out with a warning, and those that the new samples
#' lack are imputed.
#'
#' @param object A fit from [litse_fit()].
#' @param obs The new readings, in either form of [litse_fit()].
#' @param loci The rows of a wide `obs`.
#' @param control Settings, from [litse_control()]. By default the fit's.
#' @param ... Must be empty.
#' @return A `litse_fit` of the new samples alone, which every table function takes. Its
#'   frequencies rest on those samples, and count the strains that they lack as unseen.
#' @importFrom stats predict
#' @export
#' @examples
#' obs <- litse_example()$obs
#' is_new <- obs$sample %in% unique(obs$sample)[1:3]
#' control <- litse_control(threads = 2)
#' fit <- litse_fit(obs[!is_new, ], control = control)
#' litse_solutions(predict(fit, obs[is_new, ], control = control))
predict.litse_fit <- function(object, obs, loci = NULL, control = object$control, ...) {
  check_fit(object)
  if (missing(obs) || ...length() > 0) {
    abort_litse(
      c(
        "Give the new samples as {.arg obs}, and otherwise only {.arg loci} and {.arg control}.",
        i = "For the fitted samples, use {.fn litse_solutions} or {.fn augment}."
      ),
      "argument"
    )
  }
  control <- as_control(control)
  input <- code_new_input(object, loci, obs)
  check_memory("joint", length(input$samples), length(input$panel$loci))
  reference <- as_reference(object, input$panel)
  names <- object$haplotypes[reference$strains]
  known <- reference$known
  unfound <- !known$names %in% names
  input$known <- list(names = known$names[unfound], slots = known$slots[, unfound, drop = FALSE])
  threads <- choose_threads(control$threads)
  job <- .Call(wrap__predict_start, input, reference, engine_settings(control), threads)
  result <- engine_wait(job, choose_progress(control$progress))
  result$recognised[respelt(result, reference)] <- NA
  names <- name_haplotypes(result, c(names, input$known$names), object$haplotypes)
  input$known <- known
  fit <- new_fit(input, result, names, "joint", control)
  warn_status(fit)
  fit
}

# Which of the reference's strains were recognised in a haplotype too unlike them to share a name.
respelt <- function(result, reference) {
  old <- reference$population$slots[, reference$strains, drop = FALSE]
  new <- matrix(result$population$slots, nrow(old))
  new <- new[, result$recognised[seq_along(reference$strains)], drop = FALSE]
  which(colSums(old != new) > max(1, 0.05 * nrow(old)))
}

# Codes new samples on the fit's loci, whose alleles they may add to.
code_new_input <- function(fit, loci, obs, call = rlang::caller_env()) {
  old <- fit$panel
  long <- as_obs(obs, if (!is.null(loci)) as_loci(loci, call), call)
  shared <- long$rows$locus %in% old$loci
  if (!any(long$rows$value[shared] > 0, na.rm = TRUE)) {
    abort_litse(
      c(
        "{.arg obs} has no reading at any locus of the fit.",
        i = "Name the loci as the fit does: {.val {some(old$loci, 3)}}."
      ),
      "panel",
      call = call
    )
  }
  if (!all(shared)) {
    warn_litse(
      c(
        "Loci that the fit lacks are left out: {.val {some(unique(long$rows$locus[!shared]))}}.",
        i = "To use them, give all the samples to {.fn litse_fit}."
      ),
      "loci",
      call = call
    )
    long$rows <- vctrs::vec_slice(long$rows, shared)
  }
  locus <- c(old$loci[old$locus], long$rows$locus)
  code_obs(long, new_panel(locus, c(old$alleles, long$rows$allele), call), call)
}

# What `fit` knows, recoded on `panel`, which has the same loci and maybe more alleles.
as_reference <- function(fit, panel) {
  old <- fit$panel
  moved <- find_slots(panel, old$loci[old$locus], old$alleles)
  population <- fit$population
  population$slots[] <- moved[population$slots]
  population$doubts$slot <- moved[population$doubts$slot]
  known <- fit$known
  known$slots[] <- moved[known$slots]
  bias <- fit$bias
  if (length(bias) > 0) {
    bias <- replace(rep(1, length(panel$alleles)), moved, bias)
  }
  called <- population$carriages$haplotype[population$carriages$called == 1L]
  list(
    samples = fit$samples, population = population, known = known,
    strains = intersect(fit$ranking, called),
    bias = bias,
    concentration = last_concentrations(fit),
    moi = last_estimate(fit, "p")
  )
}
