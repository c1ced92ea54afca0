# Fits the built-in example with the installed package.

library(litse)

example <- litse_example()
fit <- litse_fit(example$loci, example$obs)
print(fit)
print(litse_calls(fit, wide = TRUE))
