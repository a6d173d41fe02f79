find_package(CLI11 REQUIRED)

lakecurve_add_executable(lakecurve_cli
  SOURCES advise_command.cc box_plot.cc cluster_command.cc compare_command.cc console.cc
          experiment_command.cc explain_command.cc files.cc html.cc inspect_command.cc interrupt.cc
          json.cc key_command.cc main.cc program.cc shared_flags.cc simulation.cc text.cc
  LIBRARIES lakecurve::parquet absl::cord absl::strings absl::str_format CLI11::CLI11
            nlohmann_json::nlohmann_json)
set_target_properties(lakecurve_cli PROPERTIES OUTPUT_NAME lakecurve)
# The commands only parse and print, so a quick build is worth more than quick code.
target_compile_options(lakecurve_cli PRIVATE -O1)
set_source_files_properties(json.cc program.cc PROPERTIES
  COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
set_source_files_properties(program.cc PROPERTIES
  COMPILE_DEFINITIONS LAKECURVE_VERSION="${PROJECT_VERSION}")
