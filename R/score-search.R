#' Score the classic search on its own
#'
#' Runs only the first step of the published algorithm, the tree search, and scores every solution
#' of every MOI that it keeps, as in section 3.2.4 of the dissertation. Use it to choose `smnc`,
#' `mfl` or `mer` for your own assay. A locus that was not read counts as wrong.
#'
#' @param truth A result of [litse_simulate()] or [litse_example()].
#' @param control Settings from [litse_control()].
#' @return A list of two tibbles:
#' * `solutions`: `sample`, `moi`, `rank` by error within that MOI, `error`, and the measures of
#'   [litse_score()].
#' * `paths`: one row for each `level` of the tree on the way to a solution that is first or
#'   correct. It has that solution's `sample`, `moi` and `rank`; the `node_rank` by error within the
#'   level; and the `shift`, the L2 distance by which the proportions moved from the level above.
#' @family simulation
#' @export
#' @examples
#' set.seed(1)
#' truth <- litse_simulate(n_samples = 5, n_loci = 8)
#' search <- litse_score_search(truth, litse_control(threads = 1))
#' subset(search$solutions, correct)
#' search$paths
litse_score_search <- function(truth, control = litse_control()) {
  held <- read_mixtures(truth, "truth")$solutions
  control <- as_control(control)
  input <- code_input(truth[["loci"]], truth[["obs"]], truth$strains)
  check_method("classic", input$measure)
  refuse_rows(
    tibble::tibble(sample = input$samples), !input$samples %in% held$sample,
    "Sample {.val {row$sample}} is not in {.field composition}.", rlang::current_env()
  )
  strains <- split(match(held$haplotype, input$known$names), factor(held$sample, input$samples))
  threads <- choose_threads(control$threads)
  job <- .Call(wrap__score_search_start, input, strains, engine_settings(control), threads)
  found <- engine_wait(job, choose_progress(control$progress))

  trees <- new_table(sample = input$samples[found$sample], moi = found$moi)
  list(
    solutions = tibble::tibble(
      vctrs::vec_rep_each(trees, found$n_solutions),
      rank = sequence(found$n_solutions), error = found$error, !!!found$accuracy
    ),
    paths = tibble::tibble(vctrs::vec_rep_each(trees, found$n_steps), !!!found$paths)
  )
}
