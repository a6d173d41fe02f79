// Tests of a part of a time that comes round again, such as its month. The times that pass are no
// few intervals, so a container's bounds are carried forward instead.

#ifndef LAKECURVE_SRC_PRUNE_CYCLE_H_
#define LAKECURVE_SRC_PRUNE_CYCLE_H_

#include <array>
#include <bitset>
#include <cstdint>
#include <vector>

#include "prune/stage.h"
#include "sql/step.h"

namespace lakecurve::internal {

// The numbers that engines give to the part of `clock`, in microseconds. The first is the usual.
// REQUIRES: IsCyclic(step.part).
std::array<int, 3> NumbersOf(const Step& step, int64_t clock);

constexpr bool IsCyclic(TimePart part) {
  return part != TimePart::kYear && (part < TimePart::kSecond || part > TimePart::kMicrosecond);
}

class Cycle {
 public:
  // `before` turns a column's value into a clock, of which `step` takes a part. That passes if it
  // is among `numbers`, which are int64s.
  Cycle(std::vector<Stage> before, Step step, const ValueSet& numbers);

  // Whether any of the column's values from one ordinal to another may pass.
  bool MayHold(uint64_t least, uint64_t greatest) const;

  // `values`, with each end of an interval moved inwards to one that may pass. So a year and a
  // month become one range.
  ValueSet Narrow(const ValueSet& values) const;

 private:
  std::vector<Stage> before_;
  Step step_;
  std::bitset<367> passes_;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PRUNE_CYCLE_H_
