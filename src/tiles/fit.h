// Builds the tree of the tiles order from a sample.

#ifndef LAKECURVE_SRC_TILES_FIT_H_
#define LAKECURVE_SRC_TILES_FIT_H_

#include <cstddef>
#include <memory_resource>
#include <span>

#include "lakecurve/column/view.h"
#include "lakecurve/learn/queries.h"
#include "tiles/tree.h"

namespace lakecurve::internal::tiles {

inline constexpr size_t kMaxSampleRows = 1 << 30;

// Both require that the sample has 1 to kMaxColumns columns and at most kMaxSampleRows rows, and
// that `shape` is within the limits of tree.h.

// Tiles that are narrow in each column by its weight.
Tree Fit(Batch sample, const Shape& shape, std::span<const double> weights,
         std::pmr::memory_resource* memory);

// Tiles that queries like these open few of; see trained.cc. REQUIRES: there are rows.
Tree Train(Batch sample, const Shape& shape, const QueryBoxes& queries,
           std::pmr::memory_resource* memory);

}  // namespace lakecurve::internal::tiles

#endif  // LAKECURVE_SRC_TILES_FIT_H_
