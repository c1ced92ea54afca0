# What each method takes at its peak, on samples of one to four strains.
bytes_per_sample <- c(joint = 4e3, classic = 5e4, imh = 2e3)
bytes_per_cell <- c(joint = 600, classic = 750, imh = 300)

# An allocation that fails in Rust ends the R session, so ask for the memory beforehand.
check_memory <- function(method, n_samples, n_loci, call = rlang::caller_env()) {
  bytes <- n_samples * (bytes_per_sample[[method]] + n_loci * bytes_per_cell[[method]])
  if (!.Call(wrap__job_has_room, bytes)) {
    abort_litse(
      c(
        "Method {.val {method}} needs about {big(ceiling(bytes / 1e6))} MB of memory for these
         data, and R has too little left.",
        i = "Give R more memory, keep fewer loci, or fit some of the samples and {.fn predict} the
             rest in batches."
      ),
      "memory",
      call = call
    )
  }
}
