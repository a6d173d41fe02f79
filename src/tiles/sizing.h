// How many rows and tiles each side of a cut should get.

#ifndef LAKECURVE_SRC_TILES_SIZING_H_
#define LAKECURVE_SRC_TILES_SIZING_H_

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "base/equal_parts.h"

namespace lakecurve::internal::tiles {

// The rows [begin, end) of a sample that is reordered as it is cut.
struct Rows {
  uint32_t size() const { return end - begin; }

  uint32_t begin;
  uint32_t end;
};

// Rows that are to become `tile_count` tiles, which are files or else the row groups of one file.
struct Part {
  // The two sides of a cut after so many rows and tiles.
  std::pair<Part, Part> Divide(uint32_t position, uint32_t left_tiles) const {
    const uint32_t middle = rows.begin + position;
    return {{{rows.begin, middle}, first_tile, left_tiles},
            {{middle, rows.end}, first_tile + left_tiles, tile_count - left_tiles}};
  }

  Rows rows;
  uint32_t first_tile;
  uint32_t tile_count;
};

// The size that the tiles should have: that of equal tiles of `whole`, give or take `tolerance`.
struct Sizing {
  double tile_rows() const { return static_cast<double>(whole.rows.size()) / whole.tile_count; }

  Part whole;
  double tolerance;
};

inline uint32_t RoundWithin(double value, uint32_t min, uint32_t max) {
  return static_cast<uint32_t>(std::clamp<double>(value + 0.5, min, max));
}

// Sizes of a part's two sides. Positions count from its first row.
class Balance {
 public:
  Balance(const Part& part, const Sizing& sizing) : part_(part), sizing_(sizing) {}

  // With no tolerance, the ends are those of the equal cuts that the layout will make.
  uint32_t IdealPosition(uint32_t left_tiles) const {
    const Part& whole = sizing_.tolerance == 0 ? sizing_.whole : part_;
    const uint32_t end =
        whole.rows.begin + EqualEnd(whole.rows.size(), whole.tile_count,
                                    part_.first_tile + left_tiles - whole.first_tile);
    return std::clamp(end, part_.rows.begin + 1, part_.rows.end - 1) - part_.rows.begin;
  }

  uint32_t TilesBefore(uint32_t position) const {
    const double share = static_cast<double>(position) / part_.rows.size();
    return RoundWithin(share * part_.tile_count, 1, part_.tile_count - 1);
  }

  // How far the tiles of the worse side are from their size, as a share of it.
  double Miss(uint32_t position) const {
    const double size = sizing_.tile_rows();
    const uint32_t left = TilesBefore(position);
    return std::max(
        std::abs(position / (size * left) - 1),
        std::abs((part_.rows.size() - position) / (size * (part_.tile_count - left)) - 1));
  }

 private:
  const Part& part_;
  const Sizing& sizing_;
};

}  // namespace lakecurve::internal::tiles

#endif  // LAKECURVE_SRC_TILES_SIZING_H_
