# Times each plot and the report at three sizes, in CPU seconds and as a ratio to the fit itself.
# From the top folder: Rscript dev/bench-pictures.R
library(litse)
dev <- new.env()
source("dev/helpers.R", dev)

types <- c("composition", "sample", "fitted", "frequencies", "moi", "noise", "trace", "links")

time_size <- function(samples) {
  obs <- litse_simulate(samples, 26, 8, 100, strain_weights = (1:100)^-0.7)$obs
  seconds <- c(fit = dev$cpu_seconds(fit <- litse_fit(obs)))
  for (type in types) {
    png(tempfile(), width = 750, height = 480)
    seconds[type] <- dev$cpu_seconds(print(plot(fit, type = type)))
    dev.off()
  }
  file <- tempfile(fileext = ".html")
  seconds["report"] <- dev$cpu_seconds(litse_report(fit, file))
  cat(sprintf("\n%d samples; the report has %.1f MB\n", samples, file.size(file) / 1e6))
  print(round(rbind(seconds, ratio = seconds / seconds[["fit"]]), 2))
}

for (samples in c(5, 2500, 5000)) time_size(samples)
