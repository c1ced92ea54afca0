library(testthat)
library(litse)

test_check("litse")
