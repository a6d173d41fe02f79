target_sources(lakecurve_parquet PRIVATE
  paths.cc table_formats.cc)
