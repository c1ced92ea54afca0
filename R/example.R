#' A small example data set
#'
#' Forty **simulated** samples of one to three strains, read at 24 microsatellites. The nine strains
#' are real: the laboratory strains of Table 4.5 of Hansen (2015), typed by the Greenhouse
#' laboratory. The mixtures and their readings come from [litse_simulate()], with the scatter of a
#' capillary assay (a concentration of 220) and one locus in twenty missing.
#'
#' The data are the same every time, and making them leaves R's random numbers alone.
#'
#' @inherit litse_simulate return
#' @source Hansen (2015), *The LITSE Algorithm*, Table 4.5.
#' @family simulation
#' @export
#' @examples
#' example <- litse_example()
#' example$obs
#' example$composition
litse_example <- function() {
  table <- utils::read.csv(system.file("extdata", "lab-strains.csv", package = "litse"))
  strains <- data.frame(
    strain = rep(names(table)[-1], each = nrow(table)), locus = table$locus,
    allele = unlist(table[-1], use.names = FALSE)
  )
  loci <- unique(strains[order(match(strains$locus, table$locus), strains$allele), -1])
  design <- list(
    seed = 2015, n_samples = 40, n_strains = 9, strain_weights = c(6, 5, 4, 3, 3, 2, 2, 2, 2),
    moi = 1:3, moi_weights = c(3, 5, 2), assay = litse_assay(220, missing = 0.05)
  )
  draw_trial(design, own_panel(loci, strains))
}
