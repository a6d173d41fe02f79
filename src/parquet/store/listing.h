// Finds the files that a user means by some paths.

#ifndef LAKECURVE_SRC_PARQUET_STORE_LISTING_H_
#define LAKECURVE_SRC_PARQUET_STORE_LISTING_H_

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "lakecurve/parquet/store.h"

namespace lakecurve::internal {

struct FoundFile {
  parquet::StoredFile file;
  std::vector<std::string> partition;  // Its `name=value` directories, outermost first.
};

// As Input::Find describes. On an object store, a directory takes one listing however deep it is.
absl::StatusOr<std::vector<FoundFile>> FindFiles(parquet::Store& store,
                                                 std::span<const std::string> paths);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_STORE_LISTING_H_
