// Finds the store that a user means by some paths.

#ifndef LAKECURVE_SRC_PARQUET_STORE_LOCATE_H_
#define LAKECURVE_SRC_PARQUET_STORE_LOCATE_H_

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "lakecurve/base/export.h"
#include "lakecurve/parquet/store.h"

namespace lakecurve::internal {

struct Located {
  std::shared_ptr<parquet::Store> store;
  std::vector<std::string> paths;  // On that store, and fit to be shown.
};

// With a `store`, the paths are its own. Otherwise they are all local, or all URIs of object
// stores.
absl::StatusOr<Located> Locate(std::span<const std::string> paths,
                               std::shared_ptr<parquet::Store> store);

// The path on this machine that a path or a URI names, if it names one.
LAKECURVE_EXPORT std::optional<std::string> AsLocalPath(std::string_view path);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_STORE_LOCATE_H_
