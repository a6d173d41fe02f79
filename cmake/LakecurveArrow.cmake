# Defines lakecurve::arrow (Arrow C++ with Parquet) if it can be found: from the system, or else
# from the pyarrow wheel that Python_EXECUTABLE imports. The Python package always takes the
# wheel's, so that one process never loads two copies of Arrow.

set(LAKECURVE_PYARROW_MAJOR 27)

if(TARGET lakecurve::arrow)
  return()
endif()

if(NOT LAKECURVE_PYTHON)
  find_package(Parquet CONFIG QUIET)
endif()
if(TARGET Parquet::parquet_shared)
  add_library(lakecurve::arrow INTERFACE IMPORTED GLOBAL)
  target_link_libraries(lakecurve::arrow INTERFACE Parquet::parquet_shared Arrow::arrow_shared)
  foreach(cloud s3 gcs azure) # Older releases have these in the main library.
    find_library(LAKECURVE_ARROW_${cloud} arrow_${cloud} HINTS "${Arrow_DIR}/../..")
    if(LAKECURVE_ARROW_${cloud})
      list(APPEND LAKECURVE_ARROW_CLOUDS ${LAKECURVE_ARROW_${cloud}})
    endif()
  endforeach()
  target_link_libraries(lakecurve::arrow INTERFACE ${LAKECURVE_ARROW_CLOUDS})
  return()
endif()

if(NOT LAKECURVE_PYARROW_DIR)
  find_package(Python QUIET COMPONENTS Interpreter)
  execute_process(
    COMMAND "${Python_EXECUTABLE}" -c "import pyarrow; print(pyarrow.__path__[0])"
    OUTPUT_VARIABLE LAKECURVE_PYARROW_DIR OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
set(_lakecurve_arrow_libraries arrow parquet arrow_s3 arrow_gcs arrow_azure)
list(TRANSFORM _lakecurve_arrow_libraries
     REPLACE ".+" "${LAKECURVE_PYARROW_DIR}/lib\\0.so.${LAKECURVE_PYARROW_MAJOR}??")
file(GLOB _lakecurve_arrow_libraries ${_lakecurve_arrow_libraries})
if(LAKECURVE_PYARROW_DIR AND _lakecurve_arrow_libraries)
  add_library(lakecurve::arrow INTERFACE IMPORTED GLOBAL)
  target_include_directories(lakecurve::arrow INTERFACE "${LAKECURVE_PYARROW_DIR}/include")
  target_link_libraries(lakecurve::arrow INTERFACE ${_lakecurve_arrow_libraries})
endif()
