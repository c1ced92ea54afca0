# The user's known strains as `strain`, `locus` and `allele`, without their gaps.
as_strains <- function(strains, call) {
  if (is.null(strains)) {
    return(NULL)
  }
  check_table(strains, "strains", call)
  if (!"strain" %in% name_key(names(strains))) {
    names(strains)[names(strains) == "haplotype"] <- "strain"
  }
  strains <- role_columns(strains, c("strain", "locus", "allele"), "strains", call, "allele")
  strains <- vctrs::vec_unique(vctrs::vec_slice(strains, !is.na(strains$allele)))
  twice <- strains[vctrs::vec_duplicate_detect(strains[c("strain", "locus")]), ]
  if (nrow(twice) > 0) {
    abort_litse(
      c(
        "Strain {.val {twice$strain[1]}} has several alleles at locus {.val {twice$locus[1]}}.",
        i = "A strain has one. Keep the right one, or leave the locus out as a gap."
      ),
      "strains",
      call = call
    )
  }
  strains
}

# Gives the strains' sorted `names`, and `slots`: loci by strains, with `NA` for a gap. Loci that
# the panel lacks are ignored.
code_strains <- function(strains, panel, call) {
  if (is.null(strains)) {
    return(list(names = character(), slots = matrix(NA_integer_, length(panel$loci), 0)))
  }
  check_strain_loci(strains, panel, call)
  strains <- vctrs::vec_slice(strains, strains$locus %in% panel$loci)
  names <- unique(strains$strain)
  names <- names[order_labels(names)]
  check_size(length(names), length(panel$loci), call)
  slot <- find_slots(panel, strains$locus, strains$allele)
  if (anyNA(slot)) {
    abort_not_in_panel(strains[which(is.na(slot))[[1]], ], "Strain", panel, call)
  }
  slots <- matrix(NA_integer_, length(panel$loci), length(names))
  slots[cbind(panel$locus[slot], match(strains$strain, names))] <- slot
  drop_twins(names, slots, call)
}

check_strain_loci <- function(strains, panel, call) {
  unread <- setdiff(strains$strain, strains$strain[strains$locus %in% panel$loci])
  if (length(unread) > 0 || nrow(strains) == 0) {
    abort_litse(
      c(
        "{.arg strains} has no allele at any locus of the data for {.val {some(unread)}}.",
        i = "Name the loci as the data do ({.val {some(panel$loci, 3)}}), or leave the strain out."
      ),
      "strains",
      call = call
    )
  }
}

# Strains that the panel cannot tell apart are one strain, under the first name.
drop_twins <- function(names, slots, call) {
  first <- vctrs::vec_duplicate_id(t(slots))
  twin <- first != seq_along(names)
  if (any(twin)) {
    warn_litse(
      c(
        "Some known strains have the same alleles at these loci.",
        i = "{.val {some(names[twin])}} will be called {.val {some(names[first[twin]])}}."
      ),
      "strains",
      call = call
    )
  }
  list(names = names[!twin], slots = slots[, !twin, drop = FALSE])
}
