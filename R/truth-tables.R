# Checks of the tables that describe a known truth, for simulating and for scoring.

# The named columns of a data frame, labelled as a fit labels them. Only `gaps` may hold NA.
label_columns <- function(x, columns, gaps = NULL,
                          arg = rlang::caller_arg(x), call = rlang::caller_env()) {
  check_table(x, arg, call)
  tibble::as_tibble(role_columns(x, columns, arg, call, gaps))
}

duplicated_rows <- function(x) {
  vctrs::vec_duplicate_id(x) != seq_len(nrow(x))
}

# Raises `message`, in which `row` is the first row of `table` that is `bad`, if there is one.
refuse_rows <- function(table, bad, message, call) {
  if (any(bad)) {
    abort_litse(message, "input", call = call, env = rlang::env(row = table[which(bad)[1], ]))
  }
}
