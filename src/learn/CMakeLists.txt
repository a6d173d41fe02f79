target_sources(lakecurve_core PRIVATE cost.cc demand.cc space.cc transport.cc widen.cc)
