// Turns a workload into what layouts are trained on.

#ifndef LAKECURVE_SRC_SIMULATE_TRAINING_H_
#define LAKECURVE_SRC_SIMULATE_TRAINING_H_

#include <span>

#include "absl/status/status.h"
#include "lakecurve/base/export.h"
#include "lakecurve/column/name.h"
#include "lakecurve/key/spec.h"
#include "lakecurve/simulate/workload.h"

namespace lakecurve::internal {

inline double WeightOf(const Workload& workload, size_t filter) {
  return workload.weights.empty() ? 1 : workload.weights[filter];
}

// Adds one of the filters of `from`, at this weight.
void AddFilter(const Workload& from, size_t filter, double weight, Workload& to);

// About `count` of the filters, or all if there are no more. Each stays with a chance in proportion
// to its weight, which those that stay make up for.
Workload Thinned(const Workload& workload, size_t count);

// What the workload asks of `columns`, whose string statistics are cut to `stats_length` unless
// that is 0. Empty if no filter limits any of them.
QueryBoxes BoxesOf(const Workload& workload, std::span<const Field> columns, size_t stats_length);

// Sets spec.tiles.queries. Fails if a key column is not in `fields`.
LAKECURVE_EXPORT absl::Status TrainTiles(const Workload& workload, std::span<const Field> fields,
                                         KeySpec& spec, size_t stats_length = 0);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_SIMULATE_TRAINING_H_
