target_sources(lakecurve_core PRIVATE
  fit.cc greedy.cc lookahead.cc ordered_rows.cc points.cc router.cc slab_rule.cc trained.cc tree.cc)
