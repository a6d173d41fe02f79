// Tells the directories of table formats from plain Parquet. Only their metadata says which of
// their files are live.

#ifndef LAKECURVE_SRC_PARQUET_STORE_TABLE_FORMATS_H_
#define LAKECURVE_SRC_PARQUET_STORE_TABLE_FORMATS_H_

#include <set>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "lakecurve/base/export.h"
#include "lakecurve/parquet/store.h"

namespace lakecurve::internal {

// Fails if the file shows that a directory above it is a Delta, Iceberg or Hudi table's or the
// output of a Spark stream.
absl::Status CheckNotTableMetadata(std::string_view path);

// Whether a path or a URI is the directory of a Delta table.
LAKECURVE_EXPORT absl::StatusOr<bool> IsDeltaTable(const std::string& path);

// Asks about each directory once, so it is of no use after a failure.
class TableGuard {
 public:
  explicit TableGuard(parquet::Store& store) : store_(store) {}

  // Fails if the directory, or one above it, is such a one. REQUIRES: if local, it is canonical.
  absl::Status Check(std::string_view directory);

  // The same for only those above it that may own its files: a table's writer must have been able
  // to make one of the directories between, as it does for partitions.
  absl::Status CheckOwners(std::string_view directory);

  // The directory alone.
  absl::Status CheckOne(std::string_view directory);

 private:
  parquet::Store& store_;
  std::set<std::string> asked_;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_STORE_TABLE_FORMATS_H_
