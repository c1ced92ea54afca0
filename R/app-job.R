# A fit in a background R process, which the app polls and can kill.

app_job_start <- function(data, settings) {
  control <- c(settings$control, threads = getOption("litse.threads"), progress = FALSE)
  callr::r_bg(
    app_job_work, list(data$obs, data$strains, settings$method, control),
    package = TRUE, stdout = "|", stderr = NULL, supervise = TRUE, user_profile = FALSE
  )
}

# Runs in the background. Prints a line, "share<tab>step", each time that the progress changes.
app_job_work <- function(obs, strains, method, control) {
  last <- ""
  report <- function(state) {
    line <- sprintf("%.2f\t%s\n", state$done / max(state$total, 1), state$step)
    if (line != last) {
      cat(line)
      flush(stdout())
      last <<- line
    }
  }
  app_attempt(withCallingHandlers(
    litse_fit(obs, method = method, strains = strains, control = do.call(litse_control, control)),
    litse_progress = report
  ))
}

# The job's latest `step` and the `share` of it that is done, or `NULL` if there is no news.
app_job_progress <- function(job) {
  lines <- grep("^[0-9.]+\t.", job$read_output_lines(), value = TRUE)
  if (length(lines) > 0) {
    fields <- strsplit(lines[[length(lines)]], "\t", fixed = TRUE)[[1]]
    list(step = fields[[2]], share = as.double(fields[[1]]))
  }
}

# What a job that has ended came to, in the shape of app_attempt().
app_job_outcome <- function(job) {
  tryCatch(job$get_result(), error = function(error) {
    list(error = "The R process that ran the fit stopped early. It may have run out of memory.")
  })
}
