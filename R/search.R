#' The size and outcome of each classic search
#'
#' Runs only the first step of the [published algorithm][litse_classic], and reports on each tree
#' that it grows: one for each sample and attempted MOI. Use it to see why a sample got its MOI, or
#' what `smnc`, `mfl` and `am` cost. With `mer = Inf`, an MOI is dropped only if it has no valid
#' solution.
#'
#' @inheritParams litse_fit
#' @return A tibble with one row for each tree:
#' * `sample`, `moi`
#' * `verdict`: `"kept"`, `"no_valid_solution"`, or `"too_little_gain"` if it fails the `mer` test.
#'   A sample that cannot be searched has one row, `"empty"` or `"too_complex"`, and `NA` elsewhere.
#' * `loci_read`: the number of levels. At the first `floating`, proportions were computed afresh.
#' * `most_alleles`, `fewest_alleles`: the alleles seen at the first locus and at the last
#' * `nodes`, `leaves`: as the dissertation counts them, with every child of every chosen node
#' * `solutions`: the distinct, valid solutions among the leaves
#' * `error`: the least of their errors (eq. 2.32)
#' * `seconds`: the time that the tree took
#' @seealso [litse_tree()] for one tree in full.
#' @export
#' @examples
#' example <- litse_example()
#' litse_search(example$loci, example$obs, litse_control(threads = 2))
litse_search <- function(loci = NULL, obs, control = litse_control()) {
  if (missing(obs)) {
    obs <- loci
    loci <- NULL
  }
  control <- as_control(control)
  input <- code_input(loci, obs)
  check_method("classic", input$measure)
  job <- .Call(wrap__search_start, input, engine_settings(control), choose_threads(control$threads))
  trees <- tibble::new_tibble(engine_wait(job, choose_progress(control$progress)))

  skipped <- setdiff(seq_along(input$samples), trees$sample)
  is_read <- skipped %in% input$rows$sample[which(input$rows$value > 0)]
  skipped <- new_table(sample = skipped, verdict = c("empty", "too_complex")[is_read + 1])
  trees <- vctrs::vec_rbind(trees, skipped)
  trees <- trees[order(trees$sample), ]
  trees$sample <- input$samples[trees$sample]
  trees
}
