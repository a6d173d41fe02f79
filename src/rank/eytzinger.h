// Many binary searches at once, over 64-bit words.

#ifndef LAKECURVE_SRC_RANK_EYTZINGER_H_
#define LAKECURVE_SRC_RANK_EYTZINGER_H_

#include <cstdint>
#include <span>
#include <vector>

#include "lakecurve/base/export.h"

namespace lakecurve::internal {

// A sorted array laid out as a complete binary tree, level by level (Khuong and Morin, "Array
// layouts for comparison-based searching", 2017). Every search takes the same number of steps and
// no step branches, so several run in step and hide one another's loads. The speed does not depend
// on how the words are distributed.
class LAKECURVE_EXPORT EytzingerTree {
 public:
  EytzingerTree() = default;
  // REQUIRES: `sorted` ascends, though words may repeat, and has fewer than 2^31 of them.
  explicit EytzingerTree(std::span<const uint64_t> sorted);

  // For each value, how many words are at or below it, as std::upper_bound would find.
  void UpperBounds(std::span<const uint64_t> values, uint32_t* out) const;

 private:
  uint32_t size_ = 0;
  int depth_ = 0;
  std::vector<uint64_t> nodes_;  // Node k has children 2k (greater) and 2k + 1 (lesser).
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_RANK_EYTZINGER_H_
