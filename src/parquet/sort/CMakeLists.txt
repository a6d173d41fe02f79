target_sources(lakecurve_parquet PRIVATE
  distribute.cc profile.cc row_store.cc sorted_stream.cc)
