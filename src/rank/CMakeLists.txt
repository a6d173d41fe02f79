target_sources(lakecurve_core PRIVATE
  alphabet.cc boundaries.cc boundary_search.cc dense_ranks.cc eytzinger.cc guide_table.cc
  histogram.cc sample.cc string_search.cc string_table.cc thin.cc word_search.cc)
