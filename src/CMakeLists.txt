lakecurve_add_library(core)
lakecurve_precompile(lakecurve_core)
target_link_libraries(lakecurve_core
  PUBLIC absl::status absl::statusor absl::time
  PRIVATE absl::strings absl::str_format absl::int128 absl::flat_hash_map
          absl::flat_hash_set lakecurve::highway)
foreach(module base column curve encode rank compat key layout sql prune plan c)
  add_subdirectory(${module})
endforeach()
if(LAKECURVE_TILES)
  add_subdirectory(tiles)
endif()

if(LAKECURVE_ADVISOR)
  lakecurve_add_library(advisor)
  lakecurve_precompile(lakecurve_advisor)
  target_link_libraries(lakecurve_advisor
    PUBLIC lakecurve::core
    PRIVATE absl::strings absl::str_format absl::int128 absl::flat_hash_map
            $<BUILD_INTERFACE:Eigen3::Eigen>)
  add_subdirectory(simulate)
  add_subdirectory(advise)
endif()

if(LAKECURVE_PARQUET)
  lakecurve_add_library(parquet)
  lakecurve_precompile(lakecurve_parquet arrow/api.h arrow/filesystem/filesystem.h
                       parquet/arrow/reader.h parquet/file_reader.h)
  target_link_libraries(lakecurve_parquet
    PUBLIC lakecurve::advisor lakecurve::arrow
    PRIVATE absl::strings absl::str_format absl::int128 absl::flat_hash_map absl::flat_hash_set
            Threads::Threads $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
  add_subdirectory(parquet)
endif()

if(LAKECURVE_CLI)
  add_subdirectory(cli)
  lakecurve_precompile(lakecurve_cli)
endif()
if(LAKECURVE_PYTHON)
  add_subdirectory(python)
endif()
