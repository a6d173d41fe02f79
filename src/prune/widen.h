// Columns whose type was widened after some of their files were written.

#ifndef LAKECURVE_SRC_PRUNE_WIDEN_H_
#define LAKECURVE_SRC_PRUNE_WIDEN_H_

#include <optional>

#include "column/value.h"

namespace lakecurve::internal {

// Whether `to` is `from`, or holds its values unrounded. Integers never widen to decimals, dates or
// times, since they might be counts of either type's units.
bool Widens(Type from, Type to);

// The same value in the wider type. Nothing if it overflows, as the year 3000 does in nanoseconds.
// REQUIRES: Widens(from, to).
std::optional<Value> Widen(Type from, Type to, const Value& value);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PRUNE_WIDEN_H_
