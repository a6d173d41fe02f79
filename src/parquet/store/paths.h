// Paths on Arrow's filesystems, which all separate names by slashes.

#ifndef LAKECURVE_SRC_PARQUET_STORE_PATHS_H_
#define LAKECURVE_SRC_PARQUET_STORE_PATHS_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "arrow/filesystem/type_fwd.h"

namespace lakecurve::internal {

// `filesystem`, or the local one if it is null.
std::shared_ptr<arrow::fs::FileSystem> OrLocal(std::shared_ptr<arrow::fs::FileSystem> filesystem);

bool IsLocal(const arrow::fs::FileSystem& filesystem);

// Fails on s3://a or ~/a, which would otherwise make a local directory called "s3:" or "~".
absl::Status CheckNotUri(std::string_view path);

// What is in a directory, by path.
absl::StatusOr<std::vector<arrow::fs::FileInfo>> List(arrow::fs::FileSystem& filesystem,
                                                      const std::string& directory,
                                                      bool recursive = false);

// One spelling for each place: no trailing slash and, if local, absolute and without links or dots.
// The path need not exist.
std::string CanonicalPath(const arrow::fs::FileSystem& filesystem, const std::string& path);

// Either part may be empty.
std::string JoinPath(std::string_view directory, std::string_view name);

// The parent is empty for a root or a bare name.
std::string_view ParentPath(std::string_view path);
std::string_view BaseName(std::string_view path);

// Whether `inner` is `outer` or lies below it. REQUIRES: both are canonical.
bool PathHolds(std::string_view outer, std::string_view inner);

// Waits until a local file's bytes, or a directory's names, are on disk. Does nothing elsewhere.
absl::Status Sync(const arrow::fs::FileSystem& filesystem, const std::string& path);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_STORE_PATHS_H_
