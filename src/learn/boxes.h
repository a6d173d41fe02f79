// Reads QueryBoxes, whose members may each be left empty.

#ifndef LAKECURVE_SRC_LEARN_BOXES_H_
#define LAKECURVE_SRC_LEARN_BOXES_H_

#include <cstddef>

#include "absl/status/status.h"
#include "column/value.h"
#include "lakecurve/base/export.h"
#include "lakecurve/learn/queries.h"

namespace lakecurve::internal::learn {

LAKECURVE_EXPORT size_t BoxCount(const QueryBoxes& queries);

// Fails unless their lengths agree. The rest of this file requires it.
LAKECURVE_EXPORT absl::Status CheckShape(const QueryBoxes& queries, size_t column_count);

// Calls visit(first box, end of its boxes, weight).
template <typename Visit>
void ForEachQuery(const QueryBoxes& queries, Visit visit) {
  const size_t count = queries.ends.empty() ? BoxCount(queries) : queries.ends.size();
  for (size_t query = 0, box = 0; query < count; ++query) {
    const size_t end = queries.ends.empty() ? box + 1 : queries.ends[query];
    visit(box, end, queries.weights.empty() ? 1 : queries.weights[query]);
    box = end;
  }
}

// What one box asks of one column.
struct LAKECURVE_EXPORT Side {
  static Side Of(const QueryBoxes& queries, size_t column, size_t box);

  bool Admits(const Value& value) const;

  Value lower;  // Null if it is open.
  Value upper;
  bool admits_null;
  bool admits_values;
};

}  // namespace lakecurve::internal::learn

#endif  // LAKECURVE_SRC_LEARN_BOXES_H_
