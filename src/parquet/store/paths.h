// Paths on any store.

#ifndef LAKECURVE_SRC_PARQUET_STORE_PATHS_H_
#define LAKECURVE_SRC_PARQUET_STORE_PATHS_H_

#include <string>
#include <string_view>

namespace lakecurve::internal {

// Either part may be empty.
std::string JoinPath(std::string_view directory, std::string_view name);

// The parent is empty for a root, a bucket or a bare name.
std::string_view ParentPath(std::string_view path);
std::string_view BaseName(std::string_view path);

// Whether `inner` is `outer` or lies below it. REQUIRES: both are canonical.
bool PathHolds(std::string_view outer, std::string_view inner);

// The path from `directory` down. REQUIRES: `path` is JoinPath(directory, something).
std::string_view PathBelow(std::string_view directory, std::string_view path);

std::string WithoutTrailingSlash(std::string path);

// Whether the name is of the form `column=value`.
bool IsPartitionDirectory(std::string_view name);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_STORE_PATHS_H_
