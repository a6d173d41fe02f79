// Turns Arrow's statuses and Parquet's exceptions into absl::Status.

#ifndef LAKECURVE_SRC_PARQUET_RUN_ERRORS_H_
#define LAKECURVE_SRC_PARQUET_RUN_ERRORS_H_

#include <exception>
#include <new>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "arrow/result.h"
#include "arrow/status.h"
#include "lakecurve/base/export.h"

namespace lakecurve::internal {

// A failed system call. Its code is never one that stands for bad input, so callers may try again.
absl::Status IoError(int error_number, const std::string& message);

LAKECURVE_EXPORT absl::Status FromArrow(const arrow::Status& status);

// For a callback of Arrow's. FromArrow gives the same status back.
arrow::Status ToArrow(const absl::Status& status);

template <typename T>
absl::StatusOr<T> FromArrow(arrow::Result<T> result) {
  if (!result.ok()) return FromArrow(result.status());
  return std::move(result).ValueUnsafe();
}

LAKECURVE_EXPORT absl::Status FromException(const std::exception& error);

// Calls `work`, which returns a Status or StatusOr, and returns what it throws as an error. The
// Parquet library reports damaged files and failed writes by throwing.
template <typename Work>
auto Catching(Work&& work) -> decltype(work()) {
  try {
    return work();
  } catch (const std::exception& error) {
    return FromException(error);
  }
}

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_RUN_ERRORS_H_
