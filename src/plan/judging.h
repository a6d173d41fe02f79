// What the statistics of a partition's files say of rewriting them.

#ifndef LAKECURVE_SRC_PLAN_JUDGING_H_
#define LAKECURVE_SRC_PLAN_JUDGING_H_

#include <cstdint>
#include <span>
#include <vector>

#include "plan/depth_model.h"
#include "plan/run.h"

namespace lakecurve::internal {

// Moves out of `foreign`, which are single files, the most that are together as well sized and
// clustered as a rewrite would need to leave them.
Run AdoptWellClustered(const DepthModel& model, std::span<const Run> partition,
                       int64_t target_bytes, std::vector<const Run*>& foreign);

// The depth that `runs` will have once those that are marked have been rewritten, as a multiple of
// the depth that rewriting all of them, in groups of `max_bytes`, would give.
double ExcessDepth(const DepthModel& model, std::span<const Run> runs, int64_t target_bytes,
                   int64_t max_bytes);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PLAN_JUDGING_H_
