lakecurve_add_test(parquet
  SOURCES footer_test.cc input_test.cc leaf_test.cc run_test.cc sort_test.cc store_test.cc
          write_test.cc
  LIBRARIES lakecurve::parquet)
