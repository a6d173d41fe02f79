target_sources(lakecurve_parquet PRIVATE
  array_bytes.cc batch_table.cc column_rules.cc column_scanner.cc columns.cc equality_deletes.cc
  file_source.cc footer_table.cc hive.cc input.cc input_traits.cc large_pages.cc range_labels.cc
  read.cc reader.cc shredder.cc survey.cc table.cc table_schema.cc)
