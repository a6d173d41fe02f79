lakecurve_add_test(learn SOURCES cost_test.cc demand_test.cc)
