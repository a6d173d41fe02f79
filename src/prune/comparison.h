// The values of a column that pass a comparison with constants.

#ifndef LAKECURVE_SRC_PRUNE_COMPARISON_H_
#define LAKECURVE_SRC_PRUNE_COMPARISON_H_

#include "absl/status/statusor.h"
#include "prune/constant.h"
#include "prune/value_set.h"
#include "sql/expression.h"

namespace lakecurve::internal {

struct ComparisonOptions {
  bool negated = false;
  bool exact = false;    // Takes only each constant's first reading, and NaN as the greatest float.
  bool may_pad = false;  // The column may be a char(n).
  Session session;
};

// Fails as ReadingsOf does. REQUIRES: `test` is a kCompare.
absl::StatusOr<ValueSet> PassingValues(const Expression& test, Type type,
                                       const ComparisonOptions& options);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PRUNE_COMPARISON_H_
