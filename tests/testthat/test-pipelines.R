test_that("SeekDeep's haplotypes name their target", {
  obs <- read_lines_of(c("s_Sample,h_popUID,c_AveragedFrac,c_ReadCnt", "s,ama1.10,1,50"))
  expect_equal(rows_of(obs), "s ama1 ama1.10 50")
  lines <- c("s_Sample,h_popUID,c_ReadCnt", "s,t.0,5")
  runs <- c(file_of(lines), file_of(lines))
  expect_message(litse_read(runs), "only within one run")
})

test_that("HaplotypR's rejected reads go, but not their samples", {
  path <- file_of(c(
    "SampleID,SampleName,MarkerID,Haplotype,Reads", "1,A,csp,csp-1,90", "1,A,csp,Chimera,3",
    "1,A,csp,Singelton,2", "2,A,csp,Noise,4", "2,A,csp,Indels,NA"
  ))
  expect_message(obs <- litse_read(path), "Left out 4 readings")
  expect_equal(rows_of(obs), c("1 csp csp-1 90", "2 csp NA 0"))
  expect_equal(litse_samples(suppressWarnings(fit_toy(obs)))$status, c("ok", "empty"))
})

test_that("MicroSPAT gives the tallest peak of each called allele", {
  lines <- c(
    "Sample,Locus,Peak Height,Corrected Proportion,Called Allele,Allele Label",
    "s,TA1,40,NA,True,165", "s,TA1,900,0.8,True,165", "s,TA1,300,0.2,True,171",
    "s,TA1,80,NA,False,162", "s,TA1,60,NA,,"
  )
  expect_equal(rows_of(read_lines_of(lines)), c("s TA1 165 0.8", "s TA1 171 0.2"))
  expect_equal(read_lines_of(sub("0[.][28]", "NA", lines))$height, c(900, 300))
})
