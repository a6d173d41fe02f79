// Rows listed in the order of each column. The lists are sorted once and stay so as they are cut,
// which lets one walk down a list gather the boxes of every cut in that column.

#ifndef LAKECURVE_SRC_TILES_ORDERED_ROWS_H_
#define LAKECURVE_SRC_TILES_ORDERED_ROWS_H_

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>

#include "learn/space.h"
#include "rank/dense_ranks.h"
#include "tiles/sizing.h"

namespace lakecurve::internal::tiles {

using learn::ColumnSet;

// Rows that tie in a list's column are in the order of all columns in turn, so any place between
// two unequal rows can be a cut of the tree.
class OrderedRows {
 public:
  explicit OrderedRows(std::pmr::memory_resource* memory)
      : lists_(memory), marks_(memory), spare_(memory), drawn_(memory) {}

  // Lists `points`, which it borrows. `ranks` has their exact order in each column.
  void Sort(std::span<const learn::Point> points, std::span<const DenseRanks> ranks);

  // Replaces the contents by `row_count` of the `rows` of `source`, with lists for `columns` only.
  // REQUIRES: 0 < row_count <= rows.size(), and `columns` is not empty.
  void DrawFrom(OrderedRows& source, Rows rows, uint32_t row_count, ColumnSet columns);

  // How many of `listed` were drawn, until the next change to these rows.
  uint32_t CountDrawn(std::span<const uint32_t> listed) const;

  // Takes the lists of `other`, and borrows its points.
  void CopyFrom(const OrderedRows& other);

  const learn::Point* points() const { return points_.data(); }
  std::span<const uint32_t> list(size_t column, Rows rows) const {
    return {&lists_[column * points_.size() + rows.begin], rows.size()};
  }

  // Moves the first `position` rows of one column's list to the front in those of `columns`. The
  // other lists are of no use for these rows from then on.
  void Divide(Rows rows, size_t column, uint32_t position, ColumnSet columns);

 private:
  void Use(std::span<const learn::Point> points, size_t column_count);

  std::span<const learn::Point> points_;
  std::pmr::vector<uint32_t> lists_;  // One after another.
  std::pmr::vector<uint8_t> marks_;   // By row, for the work in hand.
  std::pmr::vector<uint32_t> spare_;
  std::pmr::vector<learn::Point> drawn_;
};

}  // namespace lakecurve::internal::tiles

#endif  // LAKECURVE_SRC_TILES_ORDERED_ROWS_H_
