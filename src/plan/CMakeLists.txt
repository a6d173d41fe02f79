target_sources(lakecurve_core PRIVATE clustering_id.cc plan.cc policies.cc sha256.cc)
