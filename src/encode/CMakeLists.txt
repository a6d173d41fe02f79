target_sources(lakecurve_core PRIVATE
  read_field.cc row_encoder.cc row_shuffle.cc write_escaped.cc write_fixed.cc)
