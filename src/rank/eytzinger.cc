#include "rank/eytzinger.h"

#include <bit>
#include <cstddef>
#include <utility>

namespace lakecurve::internal {
namespace {

// As many searches as have a register each on x86-64; see rank/* in the benchmarks.
constexpr size_t kLanes = 10;

// Moves to the child on the value's side. The tree descends from left to right so that the carry
// flag of the comparison is the bit to shift in. Written in C++, clang turns this into a branch.
inline void Step(const uint64_t* nodes, uint64_t value, size_t& k) {
#ifdef __x86_64__
  asm("cmpq %2, %1\n\tadcq %0, %0" : "+r"(k) : "r"(value), "m"(nodes[k]) : "cc");
#else
  k = 2 * k + (value < nodes[k] ? 1 : 0);
#endif
}

// After `depth` steps, k is 2^depth plus the number of words above the value.
template <size_t... kLane>
inline void SearchInStep(const uint64_t* nodes, int depth, uint32_t top, const uint64_t* values,
                         uint32_t* out, std::index_sequence<kLane...>) {
  size_t k[] = {(static_cast<void>(kLane), 1)...};
  for (int level = 0; level < depth; ++level) {
    asm volatile("" ::
                     : "memory");  // Reload the values; keeping them would push k out of registers.
    (Step(nodes, values[kLane], k[kLane]), ...);
  }
  ((out[kLane] = top - static_cast<uint32_t>(k[kLane])), ...);
}

}  // namespace

EytzingerTree::EytzingerTree(std::span<const uint64_t> sorted)
    : size_(sorted.size()), depth_(std::bit_width(size_)), nodes_(size_t{1} << depth_) {
  // The nth node from the left is as high above the leaves as n has trailing zeros. Spare nodes
  // stay zero, which is above no value.
  for (size_t n = 1; n <= size_; ++n) {
    nodes_[(nodes_.size() + n) >> (std::countr_zero(n) + 1)] = sorted[size_ - n];
  }
}

void EytzingerTree::UpperBounds(std::span<const uint64_t> values, uint32_t* out) const {
  const uint64_t* const nodes = nodes_.data();
  const int depth = depth_;
  const uint32_t top = size_ + (uint32_t{1} << depth);
  size_t i = 0;
  for (; i + kLanes <= values.size(); i += kLanes) {
    SearchInStep(nodes, depth, top, &values[i], out + i, std::make_index_sequence<kLanes>());
  }
  for (; i < values.size(); ++i) {
    SearchInStep(nodes, depth, top, &values[i], out + i, std::make_index_sequence<1>());
  }
}

}  // namespace lakecurve::internal
