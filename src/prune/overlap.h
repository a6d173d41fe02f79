// How well containers are clustered on a column, from their bounds alone.

#ifndef LAKECURVE_SRC_PRUNE_OVERLAP_H_
#define LAKECURVE_SRC_PRUNE_OVERLAP_H_

#include <cstddef>

#include "lakecurve/base/export.h"
#include "lakecurve/prune/statistics.h"

namespace lakecurve::internal {

// Takes O(n log n) for n containers. REQUIRES: column < statistics.fields().size().
LAKECURVE_EXPORT Overlap MeasureOverlap(const Statistics& statistics, size_t column);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PRUNE_OVERLAP_H_
