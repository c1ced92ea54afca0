# docs/ holds the hand-written manual.
destination: site

template:
  bootstrap: 5

reference:
  - title: Read and fit
    desc: From a laboratory's file to each sample's strains.
    contents:
      - litse_read
      - litse_fit
      - litse_control
      - predict.litse_fit

  - title: Results
    desc: Every table is a tibble, with one fact a row.
    contents:
      - summary.litse_fit
      - glance.litse_fit
      - has_concept("tables")

  - title: Show and share
    contents:
      - starts_with("autoplot.litse_")
      - litse_report
      - litse_write
      - litse_app

  - title: Simulate and score
    desc: Data with known truth, to plan a study or to judge a fit.
    contents:
      - has_concept("simulation")

  - title: The published algorithm
    desc: The search of Hansen (2015), step by step.
    contents:
      - litse_classic
      - litse_search
      - litse_tree

  - title: Infinite sites
    desc: The likelihood of the mutation rate, after Andreassen and Okholm (2008).
    contents:
      - matches("(^|[.])ism_")
