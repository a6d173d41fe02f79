# The system's Highway under the names that Conan gives it, and without contrib.

find_library(HIGHWAY_LIBRARY hwy REQUIRED)
add_library(highway::hwy INTERFACE IMPORTED)
target_link_libraries(highway::hwy INTERFACE ${HIGHWAY_LIBRARY})
