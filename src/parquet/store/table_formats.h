// Tells the directories of table formats from plain Parquet. Only their metadata says which of
// their files are live.

#ifndef LAKECURVE_SRC_PARQUET_STORE_TABLE_FORMATS_H_
#define LAKECURVE_SRC_PARQUET_STORE_TABLE_FORMATS_H_

#include <set>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "arrow/filesystem/type_fwd.h"

namespace lakecurve::internal {

// Asks about each directory once, so it is of no use after a failure.
class TableGuard {
 public:
  explicit TableGuard(arrow::fs::FileSystem& filesystem) : filesystem_(filesystem) {}

  // Fails if the directory, or one above it, is a Delta, Iceberg or Hudi table's or the output of a
  // Spark stream. REQUIRES: it is canonical.
  absl::Status Check(std::string_view directory);

 private:
  arrow::fs::FileSystem& filesystem_;
  std::set<std::string> asked_;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_STORE_TABLE_FORMATS_H_
