#include "prune/ideal_grid.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "column/ordinal.h"
#include "column/value.h"

namespace lakecurve::internal {

// A value that fills some containers will always fill them and reach into another, and a narrow
// range of integers has few values to share out.
double MostSlabs(const Statistics& statistics, size_t column) {
  const std::vector<Value> min = ValuesOf(statistics.min(column).view());
  const std::vector<Value> max = ValuesOf(statistics.max(column).view());
  const auto count = static_cast<double>(min.size());
  std::map<Value, double> filled;
  uint64_t low = UINT64_MAX;
  uint64_t high = 0;
  for (size_t i = 0; i < min.size(); ++i) {
    if (min[i].valid && min[i] == max[i]) ++filled[min[i]];
    low = std::min(low, min[i].valid ? min[i].ordinal : 0);
    high = std::max(high, max[i].valid ? max[i].ordinal : UINT64_MAX);
  }
  double depth = 1;
  for (const auto& [value, containers] : filled) depth += (containers + 1) * containers / count;
  double slabs = filled.empty() ? HUGE_VAL : count / depth;
  if (HasOrdinals(statistics.fields()[column].type)) {
    slabs = std::min(slabs, static_cast<double>(high - low) + 1);
  }
  return std::max(slabs, 1.0);
}

std::vector<double> IdealDepths(std::span<const GridAxis> axes, double container_count) {
  std::vector<double> depths(axes.size());
  double exponent = 0;  // Of the slabs for a weight of 1. Found by bisection.
  for (int halvings = 0; halvings < 24; ++halvings) {
    double cells = 1;
    for (size_t c = 0; c < axes.size(); ++c) {
      const double most = std::max(std::min(axes[c].most_slabs, container_count), 1.0);
      const double slabs = std::clamp(axes[c].weight * std::exp2(exponent), 1.0, most);
      cells *= slabs;
      depths[c] = container_count / slabs;
    }
    exponent += std::ldexp(cells < container_count ? 32 : -32, -halvings);
  }
  return depths;
}

}  // namespace lakecurve::internal
