#include "learn/boxes.h"

#include <algorithm>
#include <vector>

#include "base/status.h"

namespace lakecurve::internal::learn {

size_t BoxCount(const QueryBoxes& queries) {
  for (const auto* columns : {&queries.lower, &queries.upper, &queries.is_null}) {
    if (!columns->empty()) return columns->front().size();
  }
  return 0;
}

absl::Status CheckShape(const QueryBoxes& queries, size_t column_count) {
  const auto& [lower, upper, is_null, ends, weights] = queries;
  const size_t box_count = BoxCount(queries);
  for (const auto* columns : {&lower, &upper, &is_null}) {
    if (!columns->empty() && columns->size() != column_count) {
      return Invalid("the key has ", column_count, " columns, but its queries have bounds for ",
                     columns->size());
    }
    for (const Column& column : *columns) {
      if (column.size() != box_count)
        return Invalid("a column has ", column.size(), " bounds for ", box_count, " boxes");
    }
  }
  if (!ends.empty() && (!std::ranges::is_sorted(ends) || ends.back() != box_count)) {
    return Invalid("the queries' ends must ascend to the number of boxes, ", box_count);
  }
  const size_t query_count = ends.empty() ? box_count : ends.size();
  const auto is_weight = [](double weight) { return weight >= 0 && weight < 1e100; };
  if (weights.empty() ||
      (weights.size() == query_count && std::ranges::all_of(weights, is_weight))) {
    return absl::OkStatus();
  }
  return Invalid("each of the ", query_count,
                 " queries needs a weight that is finite and not negative");
}

Side Side::Of(const QueryBoxes& queries, size_t column, size_t box) {
  const auto at = [&](const std::vector<Column>& columns) {
    return columns.empty() ? Value() : ValueAt(columns[column].view(), box);
  };
  const Value is_null = at(queries.is_null);
  Side side{at(queries.lower), at(queries.upper)};
  side.admits_null = is_null.valid ? is_null.ordinal != 0 : !side.lower.valid && !side.upper.valid;
  side.admits_values = is_null.ordinal == 0;
  return side;
}

bool Side::Admits(const Value& value) const {
  if (!value.valid) return admits_null;
  return admits_values && lower <= value && (!upper.valid || value <= upper);
}

}  // namespace lakecurve::internal::learn
