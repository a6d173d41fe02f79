#include "prune/column_statistics.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "column/ordinal.h"

namespace lakecurve::internal {

Summary Summary::From(Type type, int64_t row_count, Value min, Value max, int64_t null_count,
                      int64_t nan_count) {
  if (row_count == 0) return {};
  if (type.id() == Type::kNull) return {.null_count = row_count, .may_hold = kMayHoldNull};

  if (!type.is_float()) nan_count = 0;
  if (type.is_float() && (min.ordinal == kNanOrdinal || max.ordinal == kNanOrdinal)) {
    // A writer that let NaN into one bound compared with it, so the other is in doubt too.
    min = max = {};
    if (nan_count == 0) nan_count = kUnknownCount;
  }
  if (min.valid && max.valid && min > max) min = max = {};

  const auto checked = [&](int64_t count) {
    return count < 0 || (row_count > 0 && count > row_count) ? kUnknownCount : count;
  };
  Summary summary{std::move(min), std::move(max), checked(null_count), checked(nan_count)};
  const int64_t counted =
      AddCounts(std::max<int64_t>(summary.null_count, 0), std::max<int64_t>(summary.nan_count, 0));
  const bool only_nulls = row_count > 0 && summary.null_count == row_count;
  if (row_count > 0 && counted == row_count) {
    summary.min = summary.max = {};
  } else {
    summary.may_hold |= kMayHoldValue;
  }
  if (summary.null_count != 0) summary.may_hold |= kMayHoldNull;
  if (summary.nan_count != 0 && !only_nulls) summary.may_hold |= kMayHoldNan;
  return summary;
}

void Summary::Add(const Summary& other) {
  if ((may_hold & kMayHoldValue) == 0) {
    min = other.min;
    max = other.max;
  } else if ((other.may_hold & kMayHoldValue) != 0) {
    if (other.min < min) min = other.min;  // An unknown bound is null, which is least.
    if (max.valid && (!other.max.valid || other.max > max)) max = other.max;
  }
  null_count = AddCounts(null_count, other.null_count);
  nan_count = AddCounts(nan_count, other.nan_count);
  may_hold |= other.may_hold;
}

ColumnStatistics::ColumnStatistics(Type type, std::span<const Summary> summaries) {
  if (!HasOrdinals(type)) {
    std::vector<std::string_view> bounds(1);
    for (const Summary& summary : summaries) {
      bounds.insert(bounds.end(), {summary.min.bytes, summary.max.bytes});
    }
    std::sort(bounds.begin(), bounds.end());
    dictionary.assign(bounds.begin(), std::unique(bounds.begin(), bounds.end()));
  }
  for (const Summary& summary : summaries) {
    if (summary.min.bytes.ends_with(' ')) padded.push_back(min.size());
    min.push_back(summary.min.valid ? CodeFrom(summary.min) : 0);
    max.push_back(summary.max.valid ? CodeFrom(summary.max) : UINT64_MAX);
    traits.push_back(summary.may_hold | (summary.min.valid ? kHasMin : 0) |
                     (summary.max.valid ? kHasMax : 0));
    null_counts.push_back(summary.null_count);
    nan_counts.push_back(summary.nan_count);
  }
}

Summary ColumnStatistics::At(size_t container) const {
  const auto bound = [&](Trait known, uint64_t code) {
    if ((traits[container] & known) == 0) return Value{};
    return dictionary.empty() ? Value::Ordinal(code) : Value::Bytes(dictionary[code]);
  };
  return {bound(kHasMin, min[container]), bound(kHasMax, max[container]), null_counts[container],
          nan_counts[container], static_cast<uint8_t>(traits[container] & ~(kHasMin | kHasMax))};
}

uint64_t ColumnStatistics::CodeFrom(const Value& value) const {
  if (dictionary.empty()) return value.ordinal;
  return std::lower_bound(dictionary.begin(), dictionary.end(), value.bytes) - dictionary.begin();
}

size_t PositionOf(std::span<const Field> fields, const std::string& name) {
  size_t position = 0;
  while (position < fields.size() && fields[position].name != name) ++position;
  return position;
}

}  // namespace lakecurve::internal
