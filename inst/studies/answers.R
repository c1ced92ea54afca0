# `method` is "imh" or "joint". Neither takes the settings of the classic search.
designs <- select(table_3_7, -mfl, -smnc, -mer)
study <- litse_study(designs, method = method, run = function(truth, method, control) {
  litse_score(litse_fit(truth$loci, truth$obs, method, control = control), truth)
})

select(study, correct, all_of(measures), correct_rank)
