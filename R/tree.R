#' One sample's search tree
#'
#' Shows how the [published algorithm][litse_classic] builds a sample's solutions at one MOI. Each
#' level fills one locus, each node is one way to deal that locus's alleles to the strains, and only
#' the nodes with the least error have children.
#'
#' @inheritParams litse_fit
#' @param sample The label of the sample. It may be left out if `obs` has only one.
#' @param moi The number of strains to assume, at most 12. `NULL` takes the least that the sample's
#'   alleles allow.
#' @param max_nodes A level can have millions of nodes. The table lists those that were chosen, and
#'   the next best up to this many in all.
#' @return A tibble of class `litse_tree`, with one row for each node, the root first:
#' * `sample`, `moi`
#' * `node`, `parent`: a number for the node, and that of its parent
#' * `level`, `locus`, and `level_size`: the number of nodes in the level, listed or not
#' * `error`: eq. 2.32, with the loci not yet filled counted as blank; and its `rank` in the level
#' * `chosen`: whether the node has children or, for a leaf, is a solution
#' * `solution`: a leaf's place among the solutions. `NA` if it is not valid, or repeats a better
#'   leaf's haplotypes.
#' * `best`: whether the node is on the path to the first solution
#' * `alleles`, `proportions`: lists, with each strain's allele at this locus and its proportion
#' @seealso [autoplot.litse_tree()] draws it. [litse_search()] sums up every sample's trees.
#' @export
#' @examples
#' # Appendix 2.B of the dissertation
#' obs <- data.frame(
#'   sample = "S1",
#'   locus = c(1, 1, 2, 2, 3, 3, 4, 4, 4),
#'   allele = c(1, 2, 1, 3, 2, 3, 1, 2, 3),
#'   proportion = c(0.336, 0.664, 0.336, 0.664, 0.283, 0.717, 0.283, 0.336, 0.381)
#' )
#' tree <- litse_tree(obs, control = litse_control(smnc = 2, hmnc = 2))
#' tree[tree$best, c("level", "locus", "error", "alleles")]
litse_tree <- function(loci = NULL, obs, sample = NULL, moi = NULL, max_nodes = 100,
                       control = litse_control()) {
  if (missing(obs)) {
    obs <- loci
    loci <- NULL
  }
  control <- as_control(control)
  check_number(max_nodes, 1, 10000, whole = TRUE)
  input <- code_input(loci, obs)
  check_method("classic", input$measure)
  at <- choose_one_sample(sample, input$samples)
  is_seen <- input$rows$sample == at & input$rows$value > 0
  n_alleles <- tabulate(input$panel$locus[unique(input$rows$slot[which(is_seen)])])
  moi <- choose_tree_moi(moi, n_alleles, input$samples[[at]], input$panel$loci)
  check_tree_size(sum(n_alleles > 0), max(max_nodes, control$hmnc))
  job <- .Call(wrap__tree_start, input, at, moi, as.integer(max_nodes), engine_settings(control))
  nodes <- tree_nodes(engine_wait(job), moi, input$panel)
  tibble::new_tibble(
    vctrs::vec_cbind(new_table(sample = input$samples[[at]], moi = moi), nodes),
    class = "litse_tree"
  )
}

choose_one_sample <- function(sample, samples, call = rlang::caller_env()) {
  at <- match(as_labels(sample %||% samples, "sample", call), samples)
  if (length(at) != 1 || is.na(at)) {
    abort_litse(
      c(
        "{.arg sample} must be the label of one sample of {.arg obs}.",
        x = if (!is.null(sample)) "It is {.val {some(sample)}}.",
        i = "The labels are {.val {some(samples)}}."
      ),
      "labels",
      call = call
    )
  }
  at
}

# `n_alleles` has the number that the sample shows at each locus.
choose_tree_moi <- function(moi, n_alleles, sample, loci, call = rlang::caller_env()) {
  least <- max(n_alleles)
  if (least == 0) {
    abort_litse(
      c("Sample {.val {sample}} has no readings.", i = "Choose another."), "empty",
      call = call
    )
  }
  moi <- moi %||% min(least, most_moi)
  check_number(moi, 1, most_moi, whole = TRUE, call = call)
  if (moi < least) {
    abort_litse(
      c(
        "Sample {.val {sample}} has {least} alleles at locus {.val {loci[which.max(n_alleles)]}},
         too many for {moi} strain{?s}.",
        i = if (least <= most_moi) "Raise {.arg moi}." else "Drop its faintest alleles."
      ),
      "argument",
      call = call
    )
  }
  as.integer(moi)
}

check_tree_size <- function(n_levels, width, call = rlang::caller_env()) {
  if (n_levels * width > 2e6) {
    abort_litse(
      c(
        "{big(n_levels)} levels of {big(width)} nodes are more than the 2,000,000 rows of a tree.",
        i = "Lower {.arg max_nodes} and {.arg hmnc}, or keep fewer loci."
      ),
      "limit",
      call = call
    )
  }
}

# The engine lists each level's nodes in turn. This numbers them through, after a root.
tree_nodes <- function(found, moi, panel) {
  level <- rep(seq_along(found$shown), found$shown)
  place <- sequence(found$shown)
  before_level <- cumsum(c(0L, 1L, found$shown))
  depth <- length(found$shown)
  solution <- replace(match(place, found$solutions), level < depth, NA)
  by_node <- function(values) unname(split(values, rep(seq_along(level), each = moi)))
  nodes <- new_table(
    node = seq_len(length(level) + 1),
    parent = c(NA, before_level[level] + found$parent),
    level = c(0L, level),
    locus = c(NA, panel$loci[found$locus[level]]),
    level_size = c(1, found$size[level]),
    error = c(found$root_error, found$error),
    rank = c(1L, found$rank),
    chosen = c(TRUE, ifelse(level < depth, place <= found$chosen[level], !is.na(solution))),
    solution = c(NA, solution)
  )
  nodes$best <- nodes$node %in% with_ancestors(nodes, which(nodes$solution == 1))
  nodes$alleles <- c(list(character()), by_node(panel$alleles[found$slots]))
  nodes$proportions <- c(list(double()), by_node(found$proportions))
  nodes
}

# The rows `at` of a tree, and those of their ancestors.
with_ancestors <- function(tree, at) {
  above <- match(tree$parent, tree$node)
  is_in <- logical(nrow(tree))
  while (length(at) > 0) {
    is_in[at] <- TRUE
    at <- unique(above[at])
    at <- at[!is.na(at) & !is_in[at]]
  }
  which(is_in)
}
