# Settings shared by our own targets. Nothing here is global, so a host project is unaffected.

function(lakecurve_configure_target target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  # Fused multiply-adds round differently, and stored keys must be the same on every CPU.
  # Without traps, g++ may vectorise a loop that clamps floats; the results are the same.
  target_compile_options(${target} PRIVATE -ffp-contract=off -fno-trapping-math -Wall -Wextra
                         -Wno-missing-field-initializers $<$<BOOL:${LAKECURVE_WERROR}>:-Werror>)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    target_compile_options(${target} PRIVATE -Wno-restrict) # It misfires inside std::string.
  endif()
endfunction()

# lakecurve_precompile(<target> [<header>...]) precompiles the common headers and those given.
function(lakecurve_precompile target)
  if(LAKECURVE_PRECOMPILE)
    set(headers algorithm array cmath functional memory memory_resource optional span string vector
        absl/status/statusor.h absl/strings/str_cat.h absl/strings/str_format.h ${ARGN})
    list(TRANSFORM headers REPLACE "(.+)" "$<$<COMPILE_LANGUAGE:CXX>:<\\1$<ANGLE-R>>")
    target_precompile_headers(${target} PRIVATE ${headers})
  endif()
endfunction()

# Declares lakecurve::<name>. Each module's CMakeLists.txt adds its sources.
function(lakecurve_add_library name)
  set(target lakecurve_${name})
  add_library(${target})
  add_library(lakecurve::${name} ALIAS ${target})
  lakecurve_configure_target(${target})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name}
    POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  if(BUILD_SHARED_LIBS)
    target_compile_definitions(${target} PUBLIC LAKECURVE_SHARED)
  endif()
endfunction()

# lakecurve_add_executable(<target> SOURCES ... [LIBRARIES ...]) builds into bin/.
function(lakecurve_add_executable target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${target} ${arg_SOURCES})
  lakecurve_configure_target(${target})
  target_link_libraries(${target} PRIVATE lakecurve::core ${arg_LIBRARIES})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endfunction()
