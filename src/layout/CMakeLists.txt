target_sources(lakecurve_core PRIVATE
  block_keys.cc cut_options.cc cut_plan.cc cuts.cc edge_index.cc layout.cc partition.cc ranges.cc
  sort.cc sort_words.cc sorted_rows.cc ties.cc)
