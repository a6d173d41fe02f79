if(LAKECURVE_INSTALL)
  add_test(NAME packaging
           COMMAND ${PROJECT_SOURCE_DIR}/scripts/test-packaging ${PROJECT_BINARY_DIR})
  add_test(NAME dependencies
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/dependencies.sh ${PROJECT_BINARY_DIR})
  set_tests_properties(packaging dependencies PROPERTIES
    LABELS packaging ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})
  set_tests_properties(packaging PROPERTIES COST 100)
endif()
