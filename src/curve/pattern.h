// A curve that takes its columns' bits in any order, and visits the cells that they make in the
// order of a Gray code, so that each differs from the last in one bit.

#ifndef LAKECURVE_SRC_CURVE_PATTERN_H_
#define LAKECURVE_SRC_CURVE_PATTERN_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "absl/numeric/int128.h"

namespace lakecurve::internal {

inline constexpr int kPatternKeyBits = 32;

// How far along its axis a value lies, out of 2^64, if `count` of `total` rows hold it and `below`
// hold less: a third of the way through its own. The middle of evenly used values is often just
// where a bit changes, and the chance of a sample would then decide which side they fall on.
inline uint64_t PatternPlace(uint64_t below, uint64_t count, uint64_t total) {
  return static_cast<uint64_t>(absl::MakeUint128(3 * below + count, 0) /
                               (3 * absl::uint128{total}));
}

// A column's part in the key of a point: the key is the exclusive or of these over all columns.
//
// Bit i from the top is drawn from column pattern[i], the pattern being repeated to fill the key,
// and a column gives its coordinate's bits from the top. Each bit of the key is the parity of those
// drawn so far. REQUIRES: `pattern` is not empty.
constexpr uint32_t PatternTerm(std::span<const uint8_t> pattern, size_t column,
                               uint32_t coordinate) {
  uint32_t term = 0;
  for (size_t i = 0; i < kPatternKeyBits; ++i) {
    if (pattern[i % pattern.size()] != column) continue;
    if (coordinate >> 31 != 0) term ^= UINT32_MAX >> i;
    coordinate <<= 1;
  }
  return term;
}

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_CURVE_PATTERN_H_
