lakecurve_add_test(simulate
  SOURCES query_log_test.cc simulate_test.cc synthetic_test.cc workload_test.cc
  LIBRARIES lakecurve::advisor)
