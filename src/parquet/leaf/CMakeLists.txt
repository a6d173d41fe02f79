target_sources(lakecurve_parquet PRIVATE
  leaf.cc leaf_reader.cc leaf_source.cc leaf_type.cc)
