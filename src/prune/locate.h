// Where an exact number lies among the values of a column.

#ifndef LAKECURVE_SRC_PRUNE_LOCATE_H_
#define LAKECURVE_SRC_PRUNE_LOCATE_H_

#include <cstdint>

#include "lakecurve/column/type.h"
#include "prune/value_set.h"
#include "sql/number.h"

namespace lakecurve::internal {

enum class Rounding : uint8_t { kExact, kDown, kUp };

// The values of `type` that equal `number`, once rounded. If none does, the interval is empty and
// lies where the number would. REQUIRES: the type's values are integers, times 10^-scale.
Interval Locate(const Number& number, Type type, Rounding rounding = Rounding::kExact);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PRUNE_LOCATE_H_
