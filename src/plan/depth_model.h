// How many of a partition's files a point filter opens: now, and if some were clustered afresh.

#ifndef LAKECURVE_SRC_PLAN_DEPTH_MODEL_H_
#define LAKECURVE_SRC_PLAN_DEPTH_MODEL_H_

#include <cstddef>
#include <span>
#include <vector>

#include "lakecurve/key/spec.h"
#include "lakecurve/prune/statistics.h"
#include "prune/ideal_grid.h"
#include "prune/overlap.h"

namespace lakecurve::internal {

// Files are positions in the table. Depths have an entry for each key column, and those of sets of
// files add up.
class DepthModel {
 public:
  using Depths = std::vector<double>;

  // `partition` ascends. `key` gives weights if it has as many columns as `statistics`.
  DepthModel(const Statistics& statistics, std::vector<size_t> partition, const KeySpec& key);

  Depths Now(std::span<const size_t> files) const;

  // If their rows lay in an ideal grid of `file_count` files, spread over their ranges.
  Depths Ideal(std::span<const size_t> files, double file_count) const;

  // By the weights.
  double Mean(const Depths& depths) const;

 private:
  const Band& BandOf(size_t file, size_t column) const;
  // The share of the partition's rows whose values lie in the range of any of the files.
  double Reach(std::span<const size_t> files, size_t column) const;

  std::vector<size_t> partition_;
  std::vector<GridAxis> axes_;
  std::vector<std::vector<Band>> bands_;  // By column and position in partition_.
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PLAN_DEPTH_MODEL_H_
