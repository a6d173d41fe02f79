lakecurve_add_test(tiles SOURCES tiles_test.cc trained_test.cc)
