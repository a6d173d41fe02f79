// Dates and times as SQL and ISO 8601 write them.

#ifndef LAKECURVE_SRC_SQL_TIME_TEXT_H_
#define LAKECURVE_SRC_SQL_TIME_TEXT_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/numeric/int128.h"
#include "lakecurve/base/export.h"
#include "lakecurve/column/type.h"

namespace lakecurve::internal {

inline constexpr int64_t kNanosecondsPerSecond = 1000000000;
inline constexpr int64_t kNanosecondsPerDay = 86400 * kNanosecondsPerSecond;

// REQUIRES: the type is a date, a time or a timestamp.
constexpr int64_t NanosecondsPerUnit(Type type) {
  if (type.id() == Type::kDate32) return kNanosecondsPerDay;
  constexpr int64_t kUnits[] = {kNanosecondsPerSecond, 1000000, 1000, 1};
  return kUnits[static_cast<int>(type.id() == Type::kDate64 ? TimeUnit::kMilli : type.unit())];
}

// The whole units in a time, rounded down.
inline absl::int128 WholeUnits(absl::int128 nanoseconds, int64_t unit) {
  return nanoseconds / unit - (nanoseconds % unit < 0 ? 1 : 0);
}

struct DateTime {
  int64_t days = 0;                       // Since 1970-01-01.
  int64_t nanoseconds = 0;                // Since midnight.
  std::optional<int64_t> offset_seconds;  // East of UTC.
  // The text ends in a zone, such as Europe/Oslo, whose offset only the engine knows.
  bool has_named_zone = false;
};

// 2024-03-01, optionally followed by a space or T, a time, and Z, UTC or an offset. Only dates
// that start with the year are taken: 01/02/2024 is ambiguous.
LAKECURVE_EXPORT std::optional<DateTime> ParseDateTime(std::string_view text);

// Z, UTC, GMT, or an offset such as +01:00, as seconds east of UTC.
std::optional<int64_t> ParseOffset(std::string_view text);

// 05:30, 05:30:15 or 05:30:15.123456789, as nanoseconds since midnight.
std::optional<int64_t> ParseTimeOfDay(std::string_view text);

// An SQL interval of whole days or whole months.
struct DateShift {
  int64_t count = 0;
  bool in_months = false;
};

// Such as "3 weeks" or "-1 YEAR".
std::optional<DateShift> ParseDateShift(std::string_view text);

// The text of a later or earlier date. Nothing if the month lacks the day, where engines differ.
std::optional<std::string> ShiftDate(std::string_view date, DateShift shift);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_SQL_TIME_TEXT_H_
