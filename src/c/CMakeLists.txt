target_sources(lakecurve_core PRIVATE
  boundary.cc curve.cc key.cc key_options.cc plan.cc prune.cc rows.cc)
# The boundary catches what allocators throw, even in a host that builds without exceptions.
set_source_files_properties(boundary.cc TARGET_DIRECTORY lakecurve_core PROPERTIES
  COMPILE_OPTIONS -fexceptions
  COMPILE_DEFINITIONS LAKECURVE_VERSION_TEXT="${PROJECT_VERSION}"
  SKIP_PRECOMPILE_HEADERS ON)
