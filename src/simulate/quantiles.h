// Finds ranges of a column that span a given share of its rows.

#ifndef LAKECURVE_SRC_SIMULATE_QUANTILES_H_
#define LAKECURVE_SRC_SIMULATE_QUANTILES_H_

#include <cstddef>
#include <utility>
#include <vector>

#include "base/random.h"
#include "column/value.h"
#include "lakecurve/column/view.h"

namespace lakecurve::internal {

class Quantiles {
 public:
  // Borrows `column`.
  Quantiles(const ColumnView& column, double range_share, Random& random);

  // The rows that hold the two ends of a range around the value of `row`. For null or NaN, or if a
  // range would be under a row wide, both are `row`.
  std::pair<size_t, size_t> RangeAround(size_t row) const;

 private:
  bool IsOrdered(const Value& value) const;

  ColumnView column_;
  std::vector<std::pair<Value, size_t>> sorted_;  // Values, each with its row.
  size_t span_ = 0;                               // Of a range, in those.
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_SIMULATE_QUANTILES_H_
