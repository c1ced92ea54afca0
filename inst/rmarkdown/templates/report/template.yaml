name: litse report
description: >
  Data quality, MOI, haplotype frequencies, links and each sample's strains, from a litse fit.
create_dir: false
