#include "simulate/quantiles.h"

#include <algorithm>

#include "column/ordinal.h"

namespace lakecurve::internal {
namespace {

// Enough values to place the ends of a range to a ten-thousandth of the rows.
constexpr size_t kQuantileRows = 10'000;

}  // namespace

Quantiles::Quantiles(const ColumnView& column, double range_share, Random& random)
    : column_(column) {
  const bool takes_all = column.size() <= kQuantileRows;
  for (size_t i = 0; i < std::min(column.size(), kQuantileRows); ++i) {
    const size_t row = takes_all ? i : random.Below(column.size());
    if (Value value = ValueAt(column, row); IsOrdered(value)) {
      sorted_.emplace_back(std::move(value), row);
    }
  }
  std::ranges::sort(sorted_);
  span_ = static_cast<size_t>(range_share * sorted_.size());
}

std::pair<size_t, size_t> Quantiles::RangeAround(size_t row) const {
  const std::pair<Value, size_t> anchor(ValueAt(column_, row), row);
  if (span_ == 0 || !IsOrdered(anchor.first)) return {row, row};
  const size_t middle = std::ranges::lower_bound(sorted_, anchor) - sorted_.begin();
  const size_t first = std::min(middle - std::min(middle, span_ / 2), sorted_.size() - span_);
  return {std::min(anchor, sorted_[first]).second,
          std::max(anchor, sorted_[first + span_ - 1]).second};
}

bool Quantiles::IsOrdered(const Value& value) const {
  return value.valid && !(column_.type().is_float() && value.ordinal == kNanOrdinal);
}

}  // namespace lakecurve::internal
