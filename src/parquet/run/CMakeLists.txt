target_sources(lakecurve_parquet PRIVATE
  errors.cc job.cc)
