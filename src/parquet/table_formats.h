// Tells the directories of table formats from plain Parquet. Only their metadata says which of
// their files are live.

#ifndef LAKECURVE_SRC_PARQUET_TABLE_FORMATS_H_
#define LAKECURVE_SRC_PARQUET_TABLE_FORMATS_H_

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "arrow/filesystem/type_fwd.h"

namespace lakecurve::internal {

// Fails if the directory is a Delta, Iceberg or Hudi table's, or the output of a Spark stream.
absl::Status RefuseTable(arrow::fs::FileSystem& filesystem, const std::string& directory);

// The same for it and every directory above it. REQUIRES: it is canonical.
absl::Status RefuseEnclosingTable(arrow::fs::FileSystem& filesystem, std::string_view directory);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_TABLE_FORMATS_H_
