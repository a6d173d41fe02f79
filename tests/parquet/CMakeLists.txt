lakecurve_add_test(parquet
  SOURCES footer_test.cc input_test.cc store_test.cc
  LIBRARIES lakecurve::parquet)
