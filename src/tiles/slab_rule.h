// Chooses one cut of the tree. A node that must give n tiles is thought of as a grid of slabs whose
// counts multiply to n, as in sort-tile-recursive packing (Leutenegger, Lopez and Edgington, 1997),
// and is cut at the slab edge nearest its middle. Halving, as a k-d tree does, would give such a
// grid only for powers of two.

#ifndef LAKECURVE_SRC_TILES_SLAB_RULE_H_
#define LAKECURVE_SRC_TILES_SLAB_RULE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <utility>
#include <vector>

#include "tiles/points.h"

namespace lakecurve::internal::tiles {

using ByColumn = std::array<double, kMaxColumns>;

// How the whole sample is spread over each column's ranks.
class Marginals {
 public:
  explicit Marginals(std::pmr::memory_resource* memory) : rows_below_(memory) {}

  // `counts` has the rows of each rank.
  void AddColumn(std::span<const uint32_t> counts);

  size_t column_count() const { return rows_below_.size(); }

  // The share of the sample within `range`: the chance that a filter on a random row's value
  // overlaps it.
  double Extent(size_t column, RankRange range) const {
    const std::pmr::vector<uint32_t>& below = rows_below_[column];
    return static_cast<double>(below[range.max + 1] - below[range.min]) / below.back();
  }

 private:
  std::pmr::vector<std::pmr::vector<uint32_t>> rows_below_;
};

// The cut that is wanted, before it is moved to the edge of a value.
struct Aim {
  friend bool operator==(Aim, Aim) = default;

  uint32_t column;
  uint32_t left_tiles;
};

// How many slabs each column of a part should have.
class Slabs {
 public:
  // A column's count is in proportion to its weighted extent, but is at least 1 and at most its
  // number of distinct values.
  Slabs(const Marginals& marginals, const Box& box, const ByColumn& weights, uint32_t tile_count);

  // The columns that hold several values, the most in need of a cut first.
  std::span<const uint32_t> columns() const { return {columns_.data(), column_count_}; }
  double count(uint32_t column) const { return counts_[column]; }

  // The middle cut of `column` if it has `slab_count` slabs.
  Aim Middle(uint32_t column, double slab_count) const;
  // REQUIRES: columns() is not empty.
  Aim Best() const;

 private:
  uint32_t tile_count_;
  size_t column_count_ = 0;
  std::array<uint32_t, kMaxColumns> columns_{};
  ByColumn counts_{};
};

struct Cut {
  std::span<const RankStep> steps() const { return {step_array.data(), step_count}; }

  std::array<RankStep, kMaxColumns> step_array{};
  size_t step_count = 0;
  Part left{};
  Part right{};
};

// Cuts between two values of aim.column if that leaves both sides within the sizing's tolerance,
// perhaps by moving a tile across. Otherwise it cuts among the rows of one value, by the next of
// slabs.columns(), and so on. Only rows that are equal in every column can force a worse size.
// Reorders the part's rows. REQUIRES: aim.column holds several values.
Cut MakeCut(Points& points, const Part& part, const Box& box, const Slabs& slabs, Aim aim,
            const Sizing& sizing);

}  // namespace lakecurve::internal::tiles

#endif  // LAKECURVE_SRC_TILES_SLAB_RULE_H_
