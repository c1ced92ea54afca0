# Draws the README's picture. From the top folder: Rscript dev/readme-picture.R
library(litse)

fit <- litse_fit(litse_example()$obs)
samples <- head(litse_samples(fit)$sample, 10)
composition <- plot(fit, sample = samples) + ggplot2::theme(legend.position = "none")
network <- plot(fit, type = "links")

dir.create("man/figures", showWarnings = FALSE)
png("man/figures/README-strains.png", width = 1100, height = 440, res = 105)
print(composition, vp = grid::viewport(x = 0, width = 0.42, just = "left"))
print(network, vp = grid::viewport(x = 0.44, width = 0.56, just = "left"))
invisible(dev.off())
