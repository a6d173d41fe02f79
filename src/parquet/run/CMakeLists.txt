target_sources(lakecurve_parquet PRIVATE
  allocator.cc budget.cc errors.cc job.cc)
