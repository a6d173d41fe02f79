lakecurve_add_test(plan SOURCES clustering_id_test.cc judging_test.cc plan_test.cc)
