// Keeps a layout from learning a short log's constants by heart.

#ifndef LAKECURVE_SRC_LEARN_WIDEN_H_
#define LAKECURVE_SRC_LEARN_WIDEN_H_

#include <vector>

#include "learn/demand.h"
#include "learn/space.h"

namespace lakecurve::internal::learn {

// Adds copies of the requests with other constants, as a longer log would have had. Requests that
// limit the same columns are taken for one template. The chance that its next run has a new
// constant is the share of its runs whose constant no other has (the Good-Turing estimate), so a
// constant that never changes stays. The total weight is kept.
std::vector<Request> Widen(std::vector<Request> requests, const Space& space);

}  // namespace lakecurve::internal::learn

#endif  // LAKECURVE_SRC_LEARN_WIDEN_H_
