target_sources(lakecurve_parquet PRIVATE
  dictionary_choice.cc file_format.cc leaf_writer.cc output_directory.cc output_files.cc sizing.cc)
