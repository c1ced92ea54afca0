# docs/ holds the hand-written manual.
destination: site

template:
  bootstrap: 5

reference:
  - title: Fit
    desc: From pooled allele proportions to each sample's strains.
    contents:
      - litse_fit
