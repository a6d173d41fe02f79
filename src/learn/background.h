// Keeps a layout from serving a log at the cost of every query that the log has missed.

#ifndef LAKECURVE_SRC_LEARN_BACKGROUND_H_
#define LAKECURVE_SRC_LEARN_BACKGROUND_H_

#include <cstddef>

#include "learn/demand.h"

namespace lakecurve::internal::learn {

// Adds two kinds of filter: equality on any column, and each logged query's test of one of its
// columns alone, such as a destination on any day where the log has a destination's month.
void AddBackground(size_t column_count, size_t part_count, double caution, Demand& demand);

}  // namespace lakecurve::internal::learn

#endif  // LAKECURVE_SRC_LEARN_BACKGROUND_H_
