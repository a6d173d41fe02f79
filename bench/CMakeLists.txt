find_package(benchmark REQUIRED)

lakecurve_add_executable(lakecurve_bench
  SOURCES compat_bench.cc curve_bench.cc harness.cc pipeline_bench.cc prune_bench.cc rank_bench.cc
          report.cc sort_bench.cc
  LIBRARIES benchmark::benchmark absl::strings absl::str_format lakecurve::highway)
# VQSort, a baseline of sort_bench.cc, is the one user of Highway's contrib library.
get_target_property(highway lakecurve::highway INTERFACE_LINK_LIBRARIES)
target_link_libraries(lakecurve_bench PRIVATE ${highway}_contrib)
# Baselines get the optimiser's best, whatever the build type.
target_compile_options(lakecurve_bench PRIVATE -O3)
if(LAKECURVE_TILES)
  target_sources(lakecurve_bench PRIVATE tiles_bench.cc)
endif()

if(LAKECURVE_PARQUET AND LAKECURVE_TILES)
  foreach(name quality incremental)
    lakecurve_add_executable(lakecurve_${name} SOURCES layout/${name}.cc layout/tables.cc
      LIBRARIES lakecurve::parquet absl::strings absl::str_format)
  endforeach()
endif()
