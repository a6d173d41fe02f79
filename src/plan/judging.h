// What the statistics of a partition's files say of rewriting them.

#ifndef LAKECURVE_SRC_PLAN_JUDGING_H_
#define LAKECURVE_SRC_PLAN_JUDGING_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "plan/depth_model.h"
#include "plan/run.h"

namespace lakecurve::internal {

// Moves out of `foreign`, which are single files, the most that are together as well sized and
// clustered as a rewrite would need to leave them.
Run AdoptWellClustered(const DepthModel& model, std::span<const Run> partition,
                       int64_t target_bytes, std::vector<const Run*>& foreign);

// Compares ways to rewrite some of a partition's runs with rewriting all of them.
class DepthJudge {
 public:
  // That would be in groups of `max_bytes`. Borrows the model.
  DepthJudge(const DepthModel& model, std::span<const Run> runs, int64_t target_bytes,
             int64_t max_bytes);

  // The depth once the runs that are marked have been rewritten, as a multiple of that layout's.
  double Excess(std::span<const Run> runs) const;

  // The same runs with one more merge, of as few as bring the excess down to `wanted`. Those with
  // the most depth for their rows go first. None if no merge within `max_bytes` does it.
  std::optional<std::vector<Run>> Mend(std::vector<Run> runs, double wanted,
                                       int64_t max_bytes) const;

 private:
  double Ideal(std::span<const size_t> files, double file_count) const;
  double DepthOf(const Run& run) const;

  const DepthModel& model_;
  double target_bytes_;
  double fresh_ = 0;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PLAN_JUDGING_H_
