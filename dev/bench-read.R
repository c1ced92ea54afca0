# Times litse_read() against the bare table reader, in CPU seconds, on one thread.
#
#   Rscript dev/bench-read.R [FILE...]
#
# Without files, it makes MAD4HatTeR tables of three sizes.

dev <- new.env()
source("dev/helpers.R", dev)

made_up_table <- function(n_samples, n_loci = 80) {
  rows <- expand.grid(locus = seq_len(n_loci), sample = seq_len(n_samples))
  allele <- sample(10, nrow(rows), replace = TRUE)
  bases <- c("A", "C", "G", "T")
  sequences <- replicate(10 * n_loci, paste(sample(bases, 200, TRUE), collapse = ""))
  path <- file.path(tempdir(), sprintf("%d-samples.txt.gz", n_samples))
  vroom::vroom_write(file = path, progress = FALSE, data.frame(
    SampleID = paste0("sample", rows$sample), Locus = paste0("locus", rows$locus),
    ASV = sequences[10 * (rows$locus - 1) + allele], Reads = stats::rgeom(nrow(rows), 1e-3),
    Allele = paste0("locus", rows$locus, ".", allele), PseudoCIGAR = paste0(allele, "T")
  ))
  path
}

time_file <- function(path) {
  bare <- function() {
    vroom::vroom(path, altrep = FALSE, num_threads = 1, progress = FALSE, show_col_types = FALSE)
  }
  ours <- function() suppressMessages(litse::litse_read(path))
  runs <- replicate(7, c(dev$cpu_seconds(bare()), dev$cpu_seconds(ours())))
  seconds <- apply(runs, 1, stats::median)
  data.frame(
    file = basename(path), rows = nrow(bare()), vroom = seconds[[1]], litse_read = seconds[[2]],
    ratio = round(seconds[[2]] / seconds[[1]], 2)
  )
}

set.seed(1)
paths <- commandArgs(trailingOnly = TRUE)
if (length(paths) == 0) {
  paths <- vapply(c(100, 1000, 10000), made_up_table, "")
}
print(do.call(rbind, lapply(paths, time_file)), row.names = FALSE)
