lakecurve_add_test(rank SOURCES rank_test.cc search_test.cc)
