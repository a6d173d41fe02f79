# Finds what the enabled targets need. A host project's own targets are reused.

if(NOT TARGET absl::statusor)
  find_package(absl REQUIRED)
endif()
if(NOT TARGET hwy::hwy AND NOT TARGET hwy)
  find_package(hwy REQUIRED)
endif()
if(TARGET hwy::hwy)
  set(LAKECURVE_HIGHWAY hwy::hwy hwy::hwy_contrib)
else()
  set(LAKECURVE_HIGHWAY hwy hwy_contrib)
endif()

if(LAKECURVE_ADVISOR AND NOT TARGET Eigen3::Eigen)
  find_package(Eigen3 REQUIRED NO_MODULE)
endif()

if(LAKECURVE_PARQUET)
  find_package(Threads REQUIRED)
  include(${CMAKE_CURRENT_LIST_DIR}/LakecurveArrow.cmake)
  if(NOT TARGET lakecurve::arrow)
    message(WARNING "Apache Arrow was not found, so the Parquet library and the lakecurve command "
                    "are left out. Install Arrow C++ or pyarrow ${LAKECURVE_PYARROW_MAJOR}, or "
                    "pass -DLAKECURVE_PARQUET=OFF.")
    set(LAKECURVE_PARQUET OFF)
  endif()
endif()
if(NOT LAKECURVE_PARQUET)
  set(LAKECURVE_CLI OFF)
elseif(NOT TARGET nlohmann_json::nlohmann_json)
  find_package(nlohmann_json REQUIRED)
endif()
