// A function of one value, as the bounds within which every engine's result lies.
//
// Both bounds rise with the argument, or both fall. So the arguments that may give a result in an
// interval are an interval too, which bisection finds: no function needs an inverse of its own.

#ifndef LAKECURVE_SRC_PRUNE_STAGE_H_
#define LAKECURVE_SRC_PRUNE_STAGE_H_

#include <cstdint>
#include <functional>
#include <optional>

#include "prune/value_set.h"

namespace lakecurve::internal {

// Both ends are included.
struct Span {
  Value least;
  Value greatest;
};

// The values that pass a test, and whether null does.
struct Matches {
  ValueSet values;
  bool null = false;
};

struct Stage {
  // The arguments whose results may be among `results`.
  Matches Preimage(Matches results) const;

  Type input;
  // For any value but NaN.
  std::function<Span(const Value&)> image;
  bool descends = false;
  // In place of bisection, which needs an input with ordinals.
  std::function<ValueSet(const ValueSet&)> preimage;

  // Results that may not fit their type. An engine may give null for one, or any of `wrapped`.
  ValueSet overflows;
  ValueSet wrapped;
  ValueSet if_nan;  // What else NaN may become, beside null.
  // What null may become. Unset, it stays null.
  std::optional<ValueSet> if_null;
};

// The least of [first, last] at which `holds`, or nothing. It must hold from there on.
template <typename Test>
std::optional<uint64_t> FirstWhere(uint64_t first, uint64_t last, const Test& holds) {
  if (!holds(last)) return std::nullopt;
  while (first < last) {
    const uint64_t middle = first + (last - first) / 2;
    holds(middle) ? last = middle : first = middle + 1;
  }
  return first;
}

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PRUNE_STAGE_H_
