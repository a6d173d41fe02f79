// The footer keys by which Spark and Hive say which calendar a file's dates follow. The Julian one
// parts from ours before 1582, and their clocks from ours before 1900.

#ifndef LAKECURVE_SRC_PARQUET_FOOTER_CALENDAR_H_
#define LAKECURVE_SRC_PARQUET_FOOTER_CALENDAR_H_

#include <cstddef>
#include <span>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "parquet/footer/file_kind.h"

namespace parquet {
class ColumnDescriptor;
class ParquetFileReader;
}  // namespace parquet

namespace lakecurve::internal {

bool IsCalendarKey(std::string_view key);

// Those, and the one that shows Spark to be the writer where no version is given.
bool BearsOnCalendar(std::string_view key);

// The kind whose calendar keys are true of the rows of all. Only if they follow several calendars
// does it ask which hold times on which calendars differ; it fails if two such do.
absl::StatusOr<const FileKind*> ChooseCalendar(
    std::span<const FileKind> kinds,
    absl::FunctionRef<absl::StatusOr<bool>(size_t kind)> has_old_times);

// The first day, counted from 1970, from which a leaf of the kind means the same in our calendar.
// Nothing if all its values do.
std::optional<int64_t> FirstSharedDay(const FileKind& kind,
                                      const ::parquet::ColumnDescriptor& leaf);

// The keys that tell Spark to read the rows of these files in our calendar, if any of them is its.
// REQUIRES: no value lies before its FirstSharedDay.
FooterKeys GregorianKeys(std::span<const FileKind> kinds);

// Reads every date and timestamp of the file. Throws as the reader does.
bool HasOldTimes(::parquet::ParquetFileReader& file);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_FOOTER_CALENDAR_H_
