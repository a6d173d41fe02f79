# Finding and reading input.
target_sources(lakecurve_parquet PRIVATE
  errors.cc file_source.cc hive.cc input.cc job.cc leaf.cc leaf_reader.cc leaf_source.cc
  leaf_type.cc open.cc paths.cc read.cc table.cc table_formats.cc table_schema.cc)

# The rewrite engine.
target_sources(lakecurve_parquet PRIVATE
  cluster.cc dictionary_choice.cc distribute.cc engine.cc file_format.cc input_traits.cc
  leaf_writer.cc output_directory.cc output_files.cc profile.cc range_labels.cc rewrite.cc
  row_store.cc shredder.cc sizing.cc sorted_stream.cc)

# What footers say.
target_sources(lakecurve_parquet PRIVATE
  chunk_statistics.cc explain.cc footer.cc inspect.cc footer/arrow_merge.cc footer/arrow_schema.cc
  footer/calendar.cc footer/categories.cc footer/footer_keys.cc footer/geo_metadata.cc
  footer/json.cc footer/pandas_metadata.cc footer/spark_metadata.cc)
