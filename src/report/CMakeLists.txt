target_sources(lakecurve_commands PRIVATE
  advice.cc box_plot.cc comparison.cc experiment.cc explanation.cc html.cc inspection.cc json.cc
  layouts.cc log_summary.cc rewrite.cc text.cc)
set_source_files_properties(json.cc TARGET_DIRECTORY lakecurve_commands PROPERTIES
  COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
