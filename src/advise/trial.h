// Lays out the whole table by a key, and measures what queries then read.

#ifndef LAKECURVE_SRC_ADVISE_TRIAL_H_
#define LAKECURVE_SRC_ADVISE_TRIAL_H_

#include <cmath>
#include <cstddef>
#include <vector>

#include "absl/status/statusor.h"
#include "lakecurve/advise/advise.h"

namespace lakecurve::internal {

struct KeyTrial {
  // What keys are chosen by: the held-out queries, or the whole log. A tenth less for the
  // background counts as a hundredth less for them.
  double cost() const { return held_out_share * background_factor(); }
  double cost_of_all() const { return forecast.cost.row_share * background_factor(); }
  double background_factor() const { return std::pow(forecast.background_share, 0.1); }

  KeySpec spec;
  CutOptions cuts;
  Forecast forecast;
  double held_out_share = 0;
  // For each key column, into about how many slabs the files divide it.
  std::vector<double> slab_counts;
};

// Borrows the table and the workloads.
struct Tester {
  absl::StatusOr<KeyTrial> Try(KeySpec spec, const CutOptions& cuts) const;
  absl::StatusOr<Forecast> Predict(const LayoutStatistics& layout) const;

  const Table& table;
  const Workload& log;
  const Workload& held_out;
  const Workload& background;
  size_t stats_length;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_ADVISE_TRIAL_H_
