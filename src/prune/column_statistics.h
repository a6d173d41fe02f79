// One column's statistics, laid out for testing many containers at once.

#ifndef LAKECURVE_SRC_PRUNE_COLUMN_STATISTICS_H_
#define LAKECURVE_SRC_PRUNE_COLUMN_STATISTICS_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "column/value.h"
#include "lakecurve/prune/statistics.h"

namespace lakecurve::internal {

// What a container may hold in a column, and which of its bounds are known. A "value" is neither
// null nor NaN.
enum Trait : uint8_t {
  kMayHoldValue = 1,
  kMayHoldNull = 2,
  kMayHoldNan = 4,
  kHasMin = 8,
  kHasMax = 16,
};

// One column of one container. By default, a container with no rows.
struct Summary {
  // Draws what conclusions the counts allow, and drops bounds and counts that cannot be right.
  static Summary From(Type type, int64_t row_count, Value min, Value max, int64_t null_count,
                      int64_t nan_count);
  static Summary Unknown(Type type, int64_t row_count) {
    return From(type, row_count, {}, {}, kUnknownCount, kUnknownCount);
  }

  // Widens this to cover `other` too.
  void Add(const Summary& other);

  Value min;  // Null if unknown.
  Value max;
  int64_t null_count = 0;
  int64_t nan_count = 0;
  uint8_t may_hold = 0;  // The kMayHold traits.
};

inline int64_t AddCounts(int64_t a, int64_t b) {
  int64_t sum = 0;
  return a < 0 || b < 0 || __builtin_add_overflow(a, b, &sum) ? kUnknownCount : sum;
}

// Bounds are kept as codes, integers in the order of the values, so that one loop serves every
// type. An ordinal is its own code; a byte string's is its position in `dictionary`. An unknown
// bound has the least or greatest code.
struct ColumnStatistics {
  ColumnStatistics(Type type, std::span<const Summary> summaries);

  Summary At(size_t container) const;

  // The least code whose bound is not below `value`.
  uint64_t CodeFrom(const Value& value) const;

  std::vector<uint64_t> min;
  std::vector<uint64_t> max;
  std::vector<uint8_t> traits;
  std::vector<int64_t> null_counts;
  std::vector<int64_t> nan_counts;
  // Every bound and "", ascending. Empty if the type has ordinals.
  std::vector<std::string> dictionary;
  std::vector<size_t> padded;  // The containers whose min ends with a space.
};

class StatisticsAccess {
 public:
  static const ColumnStatistics& column(const Statistics& statistics, size_t column) {
    return *statistics.columns_[column];
  }
  static void Add(Statistics& statistics, const Field& field, std::span<const Summary> summaries) {
    statistics.columns_.push_back(std::make_shared<ColumnStatistics>(field.type, summaries));
    statistics.fields_.push_back(field);
  }
};

// The position of the field with exactly this name, or fields.size().
size_t PositionOf(std::span<const Field> fields, const std::string& name);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PRUNE_COLUMN_STATISTICS_H_
