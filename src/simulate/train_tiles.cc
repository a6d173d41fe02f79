#include "simulate/train_tiles.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/random.h"
#include "base/status.h"

namespace lakecurve::internal {
namespace {

// Training takes time in proportion to the boxes, and gains nothing from more than this.
constexpr size_t kMaxTrainingBoxes = 5'000;

// Adds the box of `filter` to `boxes`, unless it limits none of `columns`.
void AddBox(const Filter& filter, std::span<const Field> columns, QueryBoxes& boxes) {
  std::vector<ColumnRange> ranges = filter.Ranges();
  std::erase_if(ranges, [&](const ColumnRange& range) {
    return !range.includes_values || std::ranges::find(columns, range.field) == columns.end();
  });
  if (ranges.empty()) return;
  for (size_t c = 0; c < columns.size(); ++c) {
    const auto range = std::ranges::find(ranges, columns[c], &ColumnRange::field);
    const ColumnView bounds =
        range == ranges.end() ? ColumnView::Nulls(columns[c].type, 2) : range->bounds.view();
    boxes.lower[c].Append(bounds.Slice(0, 1));
    boxes.upper[c].Append(bounds.Slice(1, 1));
  }
}

}  // namespace

absl::Status TrainTiles(std::span<const Filter> filters, std::span<const Field> fields,
                        KeySpec& spec) {
  std::vector<Field> columns;
  QueryBoxes boxes;
  for (const KeyColumn& column : spec.columns) {
    LAKECURVE_ASSIGN_OR_RETURN(const size_t field, FindColumn(fields, column.name));
    columns.push_back(fields[field]);
    boxes.lower.emplace_back(fields[field].type);
    boxes.upper.emplace_back(fields[field].type);
  }
  // By chance and not by stride, because logs repeat their shapes in cycles.
  Random random(0);
  for (const Filter& filter : filters) {
    if (random.Below(filters.size()) < kMaxTrainingBoxes) AddBox(filter, columns, boxes);
  }
  const bool found_none = columns.empty() || boxes.lower[0].size() == 0;
  spec.tiles.queries = found_none ? QueryBoxes() : std::move(boxes);
  return absl::OkStatus();
}

}  // namespace lakecurve::internal
