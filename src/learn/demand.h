// Queries as boxes in a Space.

#ifndef LAKECURVE_SRC_LEARN_DEMAND_H_
#define LAKECURVE_SRC_LEARN_DEMAND_H_

#include <cstddef>
#include <vector>

#include "lakecurve/base/export.h"
#include "lakecurve/learn/queries.h"
#include "learn/space.h"

namespace lakecurve::internal::learn {

inline constexpr size_t kMaxArms = 16;

// It opens a box that meets any of its arms.
struct Request {
  std::vector<Box> arms;  // 1 to kMaxArms.
  double weight = 0;
};

struct Demand {
  // No two alike. Those of the log weigh at most 1 in all.
  std::vector<Request> requests;
  // Where they lie. Each of them opens some boxes within it, but not all.
  Box region;
  // On each column, the weight of filters for the value of a random row.
  double background = 0;
};

// What `queries` ask of a space that is to be cut into `part_count` parts. A short log is widened
// with queries like its own, and of a long one a sample is taken. Filters that it may have missed
// are added, at `caution` times their usual weight.
// REQUIRES: the queries are well formed and suit the space's columns, and caution is at most 50.
LAKECURVE_EXPORT Demand Locate(const QueryBoxes& queries, const Space& space, size_t part_count,
                               double caution = 1);

// The part of `demand` that tells apart the boxes within `region`.
LAKECURVE_EXPORT Demand Within(const Demand& demand, const Box& region);

}  // namespace lakecurve::internal::learn

#endif  // LAKECURVE_SRC_LEARN_DEMAND_H_
