// The functions that may stand around a column or a constant. prune/functions.h says what they do.

#ifndef LAKECURVE_SRC_SQL_STEP_H_
#define LAKECURVE_SRC_SQL_STEP_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "lakecurve/sql/predicate.h"
#include "sql/time_text.h"

namespace lakecurve::internal {

struct Constant;

// A longer chain is not judged.
inline constexpr size_t kMaxSteps = 16;

struct Step {
  enum Function : uint8_t {
    kToInteger,  // Of `size` bits.
    kToDecimal,  // Of `size` digits, `scale` of them after the point.
    kToFloat,    // Of `size` bits at least.
    kToText,
    kToDate,
    kToTimestamp,  // With `scale` digits of a second at least.
    kToInstant,
    kFloor,
    kCeiling,
    kRound,  // To a whole number, by any rule.
    kAdd,    // These four take a `constant`.
    kSubtract,
    kMultiply,
    kDivide,
    kNegate,
    kShift,     // By `period`.
    kTruncate,  // These two take a `part`.
    kExtract,
    kPrefix,    // Of `size` characters.
    kCoalesce,  // With a `constant`.
  };

  bool may_be(Dialect engine) const { return dialect == Dialect::kAny || dialect == engine; }

  Function function = kToText;
  Dialect dialect = Dialect::kAny;
  int size = 0;
  int scale = 0;
  TimePart part = TimePart::kYear;
  Period period;
  // Of a cast: it makes null of what does not fit. Of a shift: it may drop the time of day, and
  // keep to the end of the month, as date_add and add_months do in some engines.
  bool is_lax = false;
  std::shared_ptr<const Constant> constant;
};

// Innermost first.
using Steps = std::vector<Step>;

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_SQL_STEP_H_
