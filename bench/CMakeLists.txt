find_package(benchmark REQUIRED)

add_library(lakecurve_harness OBJECT harness.cc report.cc rows.cc)
lakecurve_configure_target(lakecurve_harness)
target_link_libraries(lakecurve_harness PUBLIC lakecurve::core benchmark::benchmark absl::strings absl::str_format)

lakecurve_add_executable(lakecurve_bench
  SOURCES compat_bench.cc curve_bench.cc key_bench.cc orders_bench.cc pipeline_bench.cc prune_bench.cc rank_bench.cc
          row_bench.cc sort_bench.cc
  LIBRARIES lakecurve_harness lakecurve::highway)
# VQSort, a baseline of sort_bench.cc, is the one user of Highway's contrib library.
get_target_property(highway lakecurve::highway INTERFACE_LINK_LIBRARIES)
target_link_libraries(lakecurve_bench PRIVATE ${highway}_contrib)
# Baselines get the optimiser's best, whatever the build type.
target_compile_options(lakecurve_bench PRIVATE -O3)

# scripts/bench builds the Rust half first.
lakecurve_add_executable(lakecurve_peers SOURCES peers/peers.cc
  LIBRARIES lakecurve_harness ${PROJECT_BINARY_DIR}/peers/target/release/liblakecurve_peers.a ${CMAKE_DL_LIBS})
set_target_properties(lakecurve_peers PROPERTIES EXCLUDE_FROM_ALL ON)

if(LAKECURVE_PARQUET AND LAKECURVE_TILES)
  foreach(name quality incremental)
    lakecurve_add_executable(lakecurve_${name} SOURCES layout/${name}.cc layout/tables.cc
      LIBRARIES lakecurve::parquet absl::strings absl::str_format)
  endforeach()
endif()
