target_sources(lakecurve_core PRIVATE
  batch.cc bit_slice.cc curve.cc direct.cc hilbert_planes.cc point.cc ranges.cc scalar.cc
  skilling.cc)
