target_sources(lakecurve_advisor PRIVATE
  advise.cc choose_key.cc depth.cc key_search.cc miniature.cc redundancy.cc verdict.cc)
