target_sources(lakecurve_core PRIVATE
  bind.cc column_statistics.cc comparison.cc condition.cc constant.cc dictionary.cc filter.cc
  ideal_grid.cc locate.cc may_match.cc overlap.cc pattern.cc shorten.cc statistics.cc summary.cc
  time_constant.cc value_set.cc widen.cc)
