lakecurve_add_test(simulate
  SOURCES simulate_test.cc synthetic_test.cc workload_test.cc LIBRARIES lakecurve::advisor)
