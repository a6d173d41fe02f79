target_sources(lakecurve_advisor PRIVATE
  advise.cc candidates.cc choose_key.cc depth.cc holdout.cc key_search.cc miniature.cc
  pattern_cost.cc pattern_search.cc redundancy.cc trial.cc verdict.cc)
