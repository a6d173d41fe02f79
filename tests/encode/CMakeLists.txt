lakecurve_add_test(encode SOURCES paths_test.cc row_encoder_test.cc)
