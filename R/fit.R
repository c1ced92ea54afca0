#' Recover the strains of mixed infections
#'
#' Finds each sample's strains (haplotypes) and their proportions from its pooled alleles, fills in
#' the loci that were not read, and estimates the population's haplotype frequencies and
#' multiplicity of infection (MOI).
#'
#' Values are normalised within each sample and locus, so percentages and raw heights work. No rows,
#' or only zeros and `NA`, mean that a locus was not read in a sample. Labels come back untouched.
#' The order of the rows changes nothing, and tables are sorted by label (`S2` before `S10`).
#'
#' Every sample is in [litse_samples()], with a `status`. One warning lists those that are not
#' `"ok"`.
#'
#' @section Limits:
#' A fit takes at most 100,000 samples, 20,000 loci, 30 million samples times loci, 10,000 alleles
#' at a locus and 12 strains in a sample. Loci are taken to be unlinked.
#'
#' The joint method needs about 600 bytes of memory for each locus of each sample, and the classic
#' one about 50 KB more for each sample. A fit that the system has no room for is refused at the
#' start.
#'
#' @param loci The panel: a data frame of `locus` and `allele`, or the dissertation's four columns
#'   (locus number, locus, allele number, allele). `NULL` takes it from a long `obs`.
#' @param obs The readings, as a data frame in one of two forms. When it is the only table, it may
#'   come first: `litse_fit(obs)`.
#'   * Long: `sample`, `locus`, `allele`, and at most one of `proportion`, `height` and `reads`.
#'     Without one, the data are presence only. The column names that [litse_read()] knows work
#'     too, and other columns are ignored. Repeated rows of reads are summed.
#'   * Wide: all numbers, with one row for each row of `loci` and one column for each sample.
#' @param method
#'   * `"joint"` lets the whole population guide each sample's phasing, and allows for the faults
#'     of real assays. It is by far the most accurate.
#'   * `"classic"` is the published algorithm, and `"imh"` the simple rule that the dissertation
#'     compares it with: see [litse_classic]. Neither takes presence-only data.
#' @param strains Known strains: a data frame of `strain`, `locus` and `allele`, with gaps allowed.
#'   The joint method looks for them, and still finds new ones. With every method, a known strain
#'   gives its name to the commonest haplotype that agrees with it. The other haplotypes are `H1`,
#'   `H2` and so on, by falling frequency.
#' @param control Settings, from [litse_control()].
#' @return A `litse_fit`: plain data, which `saveRDS()` keeps. `$method` and `$control` say how it
#'   was made, and `$version` by which version of litse. Read the rest through its tables:
#'   * For each sample: [litse_solutions()], [litse_calls()], [litse_moi()], [litse_samples()]
#'   * For the population: [litse_frequencies()], [litse_haplotypes()], [litse_links()]
#'   * For the assay: [litse_loci()], [litse_alleles()], [augment()][augment.litse_fit]
#'   * For the whole: [summary()][summary.litse_fit], [glance()][glance.litse_fit], [litse_trace()]
#' @references Hansen, C. (2015). *The LITSE Algorithm*. Dissertation, University of California,
#'   Berkeley.
#' @export
#' @examples
#' example <- litse_example()
#' fit <- litse_fit(example$loci, example$obs, control = litse_control(threads = 2))
#' fit
#' litse_calls(fit, wide = TRUE)
litse_fit <- function(loci = NULL, obs, method = c("joint", "classic", "imh"), strains = NULL,
                      control = litse_control()) {
  if (missing(obs)) {
    obs <- loci
    loci <- NULL
  }
  method <- check_choice(method, c("joint", "classic", "imh"))
  control <- as_control(control)
  input <- code_input(loci, obs, strains)
  check_method(method, input$measure)
  check_memory(method, length(input$samples), length(input$panel$loci))
  threads <- choose_threads(control$threads)
  job <- .Call(wrap__fit_start, input, method, engine_settings(control), threads)
  result <- engine_wait(job, choose_progress(control$progress))
  fit <- new_fit(input, result, name_haplotypes(result, input$known$names), method, control)
  warn_status(fit)
  fit
}

check_method <- function(method, measure, call = rlang::caller_env()) {
  if (method != "joint" && measure == "presence") {
    abort_litse(
      c(
        "Method {.val {method}} needs amounts, and {.arg obs} has presence only.",
        i = "Add a column of {.field proportion}, {.field height} or {.field reads}, or use
             {.code method = \"joint\"}."
      ),
      "method",
      call = call
    )
  }
}

status_meanings <- c(
  empty = "no locus was read",
  too_noisy = "the readings scatter too widely to phase",
  too_complex = "it shows more strains than could be fitted",
  no_solution = "the search found none"
)

warn_status <- function(fit, call = rlang::caller_env()) {
  status <- fit$quality$status
  kinds <- intersect(names(status_meanings), status)
  if (length(kinds) == 0) {
    return(invisible())
  }
  lines <- sprintf(
    "%1$s (%2$s): {.val {some(fit$samples[status == '%1$s'])}}", kinds, status_meanings[kinds]
  )
  warn_litse(
    c(
      "{sum(status != 'ok')} of {length(status)} sample{?s} could not be fitted well.",
      rlang::set_names(lines, "*"),
      i = "{.fn litse_samples} has the status of each."
    ),
    "status",
    call = call
  )
}
