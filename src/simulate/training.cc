#include "simulate/training.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/random.h"
#include "base/status.h"
#include "column/value.h"
#include "prune/boxes.h"

namespace lakecurve::internal {
namespace {

// Enough for three alternatives that each have two short IN lists.
constexpr size_t kMaxBoxesAQuery = 32;
// Training itself takes fewer, but only after it has merged those that are alike.
constexpr size_t kMaxQueries = 8192;

void AddBox(std::span<const ColumnRange> ranges, std::span<const Field> columns,
            QueryBoxes& boxes) {
  for (size_t c = 0; c < columns.size(); ++c) {
    const auto range = std::ranges::find(ranges, columns[c], &ColumnRange::field);
    const bool is_limited = range != ranges.end();
    const ColumnView bounds =
        is_limited ? range->bounds.view() : ColumnView::Nulls(columns[c].type, 2);
    boxes.lower[c].Append(bounds.Slice(0, 1));
    boxes.upper[c].Append(bounds.Slice(1, 1));
    const bool tests_null = is_limited && range->includes_null != range->includes_values;
    AppendValue(tests_null ? Value::Ordinal(range->includes_null) : Value(), boxes.is_null[c]);
  }
}

}  // namespace

void AddFilter(const Workload& from, size_t filter, double weight, Workload& to) {
  to.filters.push_back(from.filters[filter]);
  if (!from.plain_filters.empty()) to.plain_filters.push_back(from.plain_filters[filter]);
  to.weights.push_back(weight);
}

Workload Thinned(const Workload& workload, size_t count) {
  const size_t size = workload.filters.size();
  double total = 0;
  for (size_t i = 0; i < size; ++i) total += WeightOf(workload, i);
  const double least = size > count ? total / static_cast<double>(count) : 0;
  Workload kept{.name = workload.name};
  // By chance and not by stride, because logs repeat their shapes in cycles.
  Random random(0);
  for (size_t i = 0; i < size; ++i) {
    const double weight = WeightOf(workload, i);
    if (random.Uniform() * least < weight) AddFilter(workload, i, std::max(weight, least), kept);
  }
  return kept;
}

QueryBoxes BoxesOf(const Workload& workload, std::span<const Field> columns) {
  QueryBoxes boxes;
  for (const Field& column : columns) {
    boxes.lower.emplace_back(column.type);
    boxes.upper.emplace_back(column.type);
    boxes.is_null.emplace_back(Type::kBool);
  }
  const Workload some = Thinned(workload, kMaxQueries);
  for (size_t i = 0; i < some.filters.size(); ++i) {
    const Filter& filter = some.filters[i];
    if (std::ranges::find_first_of(filter.fields(), columns) == filter.fields().end()) continue;
    for (const auto& ranges : BoxesOf(filter, kMaxBoxesAQuery)) AddBox(ranges, columns, boxes);
    boxes.ends.push_back(boxes.lower[0].size());
    boxes.weights.push_back(some.weights[i]);
  }
  return boxes.ends.empty() ? QueryBoxes() : std::move(boxes);
}

absl::Status TrainTiles(const Workload& workload, std::span<const Field> fields, KeySpec& spec) {
  std::vector<Field> columns;
  for (const KeyColumn& column : spec.columns) {
    LAKECURVE_ASSIGN_OR_RETURN(const size_t field, FindColumn(fields, column.name));
    columns.push_back(fields[field]);
  }
  spec.tiles.queries = BoxesOf(workload, columns);
  return absl::OkStatus();
}

}  // namespace lakecurve::internal
