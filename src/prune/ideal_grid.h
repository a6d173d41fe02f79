// An ideal layout is a grid with a container in each cell. It cuts each column into slabs, in
// proportion to its weight where the column allows, and a point filter opens one slab. The columns
// are taken to be independent.

#ifndef LAKECURVE_SRC_PRUNE_IDEAL_GRID_H_
#define LAKECURVE_SRC_PRUNE_IDEAL_GRID_H_

#include <cstddef>
#include <span>
#include <vector>

#include "lakecurve/base/export.h"
#include "lakecurve/prune/statistics.h"

namespace lakecurve::internal {

struct GridAxis {
  double weight = 1;
  double most_slabs = 1;
};

// What even sorting by the column could cut it into, as far as bounds show it. May be infinite.
LAKECURVE_EXPORT double MostSlabs(const Statistics& statistics, size_t column);

// For each axis, the containers in a slab.
LAKECURVE_EXPORT std::vector<double> IdealDepths(std::span<const GridAxis> axes,
                                                 double container_count);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PRUNE_IDEAL_GRID_H_
