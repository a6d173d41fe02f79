// Splits a stretch of sorted rows into parts of similar size whose boxes are as small as can be.

#ifndef LAKECURVE_SRC_LAYOUT_PARTITION_H_
#define LAKECURVE_SRC_LAYOUT_PARTITION_H_

#include <cstdint>
#include <span>
#include <vector>

#include "layout/ranges.h"

namespace lakecurve::internal {

struct PartitionOptions {
  uint64_t part_count = 1;
  double tolerance = 0;
  uint64_t max_part_size = UINT64_MAX;  // REQUIRES: equal parts meet it.
  std::span<const double> weights;      // One a column.
  // As few cuts as possible are made at gaps weaker than this.
  uint32_t wanted_strength = 0;
  // Parts end only where ranges do. If that rules out the sizes, they are as equal as can be.
  bool whole_ranges = false;
  // A part costs in proportion to its size too: the aim is few rows read, not few files opened.
  bool counts_size = false;
};

// Where the parts of [begin, end) end. Range r covers [starts[r], starts[r + 1]), in any unit of
// size. No part is empty, so there may be fewer than asked for. A part costs the weighted sum of
// its extents, and dynamic programming finds the least total. With no tolerance, `ranges` is not
// used.
std::vector<uint64_t> Partition(const Ranges& ranges, std::span<const uint64_t> starts,
                                uint64_t begin, uint64_t end, const PartitionOptions& options);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_LAYOUT_PARTITION_H_
