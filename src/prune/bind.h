// From a predicate and a table's columns to a Condition.

#ifndef LAKECURVE_SRC_PRUNE_BIND_H_
#define LAKECURVE_SRC_PRUNE_BIND_H_

#include <cstdint>
#include <span>

#include "absl/status/statusor.h"
#include "lakecurve/prune/filter.h"
#include "prune/condition.h"
#include "sql/expression.h"

namespace lakecurve::internal {

enum class Fidelity : uint8_t {
  // True wherever any engine may find the predicate true. What cannot be judged is a warning.
  kSafe,
  // True just where the predicate is: constants mean what they say, and NaN is the greatest float.
  // What cannot be judged is an error.
  kExact,
};

absl::StatusOr<BoundFilter> Bind(const Expression& root, std::span<const Field> fields,
                                 const BindOptions& options, Fidelity fidelity);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PRUNE_BIND_H_
