target_sources(lakecurve_parquet PRIVATE
  column_scanner.cc file_source.cc footer_table.cc hive.cc input.cc input_traits.cc open.cc
  range_labels.cc read.cc shredder.cc table.cc table_schema.cc)
