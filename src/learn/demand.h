// Queries as boxes in a Space.

#ifndef LAKECURVE_SRC_LEARN_DEMAND_H_
#define LAKECURVE_SRC_LEARN_DEMAND_H_

#include <cstddef>
#include <span>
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
  // No two alike, and their weights add up to 1 or a little more, if they all matter.
  std::vector<Request> requests;
  // Where they lie. Each of them opens some boxes within it, but not all.
  Box region;
};

LAKECURVE_EXPORT size_t BoxCount(const QueryBoxes& queries);

// What `queries` ask of the space. A short log is widened with queries like its own, of a long one
// a sample is taken, and simpler queries are added to both. REQUIRES: they are well formed, and
// suit the space's columns.
LAKECURVE_EXPORT Demand Locate(const QueryBoxes& queries, const Space& space);

// The part of `requests` that tells apart the boxes within `region`.
LAKECURVE_EXPORT Demand Within(std::span<const Request> requests, const Box& region);

}  // namespace lakecurve::internal::learn

#endif  // LAKECURVE_SRC_LEARN_DEMAND_H_
