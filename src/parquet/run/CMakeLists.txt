target_sources(lakecurve_parquet PRIVATE
  budget.cc errors.cc job.cc)
