// Sample rows as points of dense ranks, and the few passes over them that building a tree takes.

#ifndef LAKECURVE_SRC_TILES_POINTS_H_
#define LAKECURVE_SRC_TILES_POINTS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

#include "tiles/sizing.h"
#include "tiles/tree.h"

namespace lakecurve::internal::tiles {

// A value's place among its column's distinct values in the sample. Signed, because baseline x86-64
// has vector comparisons only for signed integers.
using Rank = int32_t;

// Both ends are included.
struct RankRange {
  Rank min;
  Rank max;
};
using Box = std::array<RankRange, kMaxColumns>;

// A Tree::Step in ranks.
struct RankStep {
  uint32_t column;
  Rank rank;
};

// Where the rows of one rank lie once sorted.
struct RankRun {
  Rank rank;
  uint32_t rows_below;
  uint32_t row_count;
};

class Points {
 public:
  explicit Points(std::pmr::memory_resource* memory)
      : columns_(memory), spare_(memory), flags_(memory), counts_(memory) {}

  void AddColumn(std::span<const uint32_t> ranks);

  // Replaces the contents by `row_count` of the `rows` of `source`, one from each equal stretch.
  // REQUIRES: row_count <= rows.size().
  void DrawFrom(const Points& source, Rows rows, uint32_t row_count);

  size_t column_count() const { return columns_.size(); }

  // REQUIRES: there are rows.
  Box BoxOf(Rows rows) const;

  // Of the rows that equal `equal_to` in its columns, finds the one at `position` when they are
  // sorted by `column`. REQUIRES: there is one, and `range` holds all their ranks.
  RankRun Find(Rows rows, std::span<const RankStep> equal_to, uint32_t column, RankRange range,
               uint32_t position);

  // Moves the rows that lie before `steps` to the front, stably.
  void Partition(Rows rows, std::span<const RankStep> steps);

 private:
  std::span<const Rank> ranks(size_t column, Rows rows) const {
    return {columns_[column].data() + rows.begin, rows.size()};
  }
  void MakeRoom(size_t row_count);

  std::pmr::vector<std::pmr::vector<Rank>> columns_;
  std::pmr::vector<Rank> spare_;
  std::pmr::vector<int32_t> flags_;
  std::pmr::vector<uint32_t> counts_;
};

}  // namespace lakecurve::internal::tiles

#endif  // LAKECURVE_SRC_TILES_POINTS_H_
