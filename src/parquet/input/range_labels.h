// pandas stores an index that counts by a step only as its ends, so its labels go by position.
// Before rows move, such labels become a column.

#ifndef LAKECURVE_SRC_PARQUET_INPUT_RANGE_LABELS_H_
#define LAKECURVE_SRC_PARQUET_INPUT_RANGE_LABELS_H_

#include <memory>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "lakecurve/parquet/source.h"
#include "parquet/input/survey.h"

namespace lakecurve::internal {

// Adds a column to the survey for each level that some file needs stored.
absl::Status StoreRangeLabels(Survey& survey);

// `source` with those columns, or null if it needs no change. Borrows `source`.
absl::StatusOr<std::unique_ptr<parquet::BatchSource>> WithRangeLabels(
    const parquet::BatchSource& source);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_INPUT_RANGE_LABELS_H_
