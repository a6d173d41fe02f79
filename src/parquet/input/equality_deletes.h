// Finds the rows that a table's EqualityDeletes name.

#ifndef LAKECURVE_SRC_PARQUET_INPUT_EQUALITY_DELETES_H_
#define LAKECURVE_SRC_PARQUET_INPUT_EQUALITY_DELETES_H_

#include <vector>

#include "absl/status/status.h"
#include "parquet/input/reader.h"
#include "parquet/run/job.h"

namespace lakecurve::internal {

// `deleted` has an entry for each file. Each grows as far as its last deleted row.
// REQUIRES: a table.
absl::Status MarkEqualityDeletes(const InputReader& reader, Job& job,
                                 std::vector<std::vector<bool>>& deleted);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_INPUT_EQUALITY_DELETES_H_
