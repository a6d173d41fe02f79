// Gives a constant its place among the values of a column.

#ifndef LAKECURVE_SRC_PRUNE_CONSTANT_H_
#define LAKECURVE_SRC_PRUNE_CONSTANT_H_

#include <optional>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "prune/value_set.h"
#include "sql/expression.h"

namespace lakecurve::internal {

// Engines disagree on some constants. Compared with a float32, 0.1 is a double to Spark and a float
// to DuckDB; '2.5' is rounded or cut to meet an integer. So a constant has several readings, and a
// container is kept if it may match under any.
struct Reading {
  // The values that equal the constant; lesser ones lie before them and greater ones after.
  Interval values;
  // Or else the constant is just one of them, and there is no telling which.
  bool is_uncertain = false;
};

using Readings = absl::StatusOr<std::vector<Reading>>;

// What the engine knows, and the constant and the column's type do not say.
struct Session {
  std::optional<absl::TimeZone> time_zone;  // Unset, it may be any.
  // A column without a zone may hold instants to the engine, which has inferred its type.
  bool infers_type = false;
};

// The first reading is the constant as written. Fails with InvalidArgument if its text is no
// value of the type, with FailedPrecondition if it is another kind of thing, and with Unimplemented
// if an engine might make something of it that we cannot know.
// REQUIRES: the constant is not null, nor one that is yet to be folded.
Readings ReadingsOf(const Constant& constant, Type type, const Session& session);

// To test equality, an engine may cast a column that it takes for text to the constant's type. This
// is the reading of the floats that then round to a number, or of the times that fall on a date.
std::optional<Reading> ReadingAfterCast(const Constant& constant, Type type,
                                        const Session& session);

// time_constant.cc, for times and for dates and timestamps.
Readings ReadTime(const Constant& constant, Type type);
Readings ReadDateTime(const Constant& constant, Type type, const Session& session);

// The first two kinds of failure.
absl::Status NotA(const Constant& constant, std::string_view what);
absl::Status Mismatch(Type type);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PRUNE_CONSTANT_H_
