target_sources(lakecurve_parquet PRIVATE
  block_cache.cc cloud_store.cc clouds.cc listing.cc local_file.cc local_store.cc locate.cc
  marks.cc paths.cc read_plan.cc requests.cc staged_sink.cc streams.cc table_formats.cc)
