lakecurve_add_test(column SOURCES arrow_test.cc scalar_test.cc value_test.cc view_test.cc)
