target_sources(lakecurve_advisor PRIVATE
  compare.cc numpy_random.cc published.cc report.cc simulate.cc storage.cc synthetic.cc table.cc
  train_tiles.cc workload.cc)
