// Says whether advice is worth following.

#ifndef LAKECURVE_SRC_ADVISE_VERDICT_H_
#define LAKECURVE_SRC_ADVISE_VERDICT_H_

#include <cstddef>

#include "lakecurve/advise/advise.h"

namespace lakecurve::internal {

// How often queries ran that have a filter which statistics can judge.
double JudgedQueries(const Workload& log);

// Fills in the verdicts and notes from the rest of `advice`. `judged_queries` of the log have a
// filter that statistics can judge.
void AddVerdicts(double judged_queries, Advice& advice);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_ADVISE_VERDICT_H_
