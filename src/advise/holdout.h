// Parts a log into queries to learn from and queries to judge by.

#ifndef LAKECURVE_SRC_ADVISE_HOLDOUT_H_
#define LAKECURVE_SRC_ADVISE_HOLDOUT_H_

#include <cstdint>

#include "lakecurve/simulate/workload.h"

namespace lakecurve::internal {

struct Holdout {
  Workload training;
  Workload held_out;  // Empty if the log is too short to spare any.
};

// Holds out a third, with the same mix of columns as the rest.
Holdout HoldOut(const Workload& log, uint64_t seed);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_ADVISE_HOLDOUT_H_
