target_sources(lakecurve_core PRIVATE background.cc boxes.cc cost.cc demand.cc space.cc transport.cc widen.cc)
