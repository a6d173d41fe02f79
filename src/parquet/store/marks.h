// The empty files by which an output directory says what it is. Readers skip names that start with
// an underscore, but for polars, which skips only empty files.

#ifndef LAKECURVE_SRC_PARQUET_STORE_MARKS_H_
#define LAKECURVE_SRC_PARQUET_STORE_MARKS_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "lakecurve/parquet/store.h"

namespace lakecurve::internal {

// In a whole output.
inline constexpr std::string_view kMarkerName = "_lakecurve";

// Where there is no rename, a run keeps a file of this prefix and its id in the output while it
// writes there.
inline constexpr std::string_view kUnfinishedPrefix = "_lakecurve-unfinished-";

// Whether the directory has our marker, and not just a file of that name.
absl::StatusOr<bool> IsMarked(parquet::Store& store, const std::string& directory);

absl::Status WriteEmptyFile(parquet::Store& store, const std::string& path,
                            const std::string& spill_directory);

// 16 random hexadecimal digits.
std::string NewRunId();

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_STORE_MARKS_H_
