// Moves a coordinate's bits to their places in a Z-order key, and back. Not for users: it is here
// so that the calls of curve.h can be inline.

#ifndef LAKECURVE_CURVE_SPREAD_H_
#define LAKECURVE_CURVE_SPREAD_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "lakecurve/base/cpu.h"

namespace lakecurve::internal {

// The largest value of `bits` bits. REQUIRES: 1 <= bits <= 64.
constexpr uint64_t MaxOfBits(int bits) { return ~uint64_t{0} >> (64 - bits); }

// kRunMasks[n][i] marks where a coordinate lies, among n, once its runs of 2^i bits are apart.
inline constexpr auto kRunMasks = [] {
  std::array<std::array<uint64_t, 7>, 17> masks{};
  for (size_t n = 1; n < masks.size(); ++n) {
    for (size_t i = 0; i < masks[n].size(); ++i) {
      for (size_t j = 0; j < 64 / n; ++j) {
        masks[n][i] |= uint64_t{1} << (j + (j >> i << i) * (n - 1));
      }
    }
  }
  return masks;
}();

// Moves bit j to bit j * n. The instruction is spelled out so that no caller needs -march.
// REQUIRES: 1 <= n <= 16, and `value` has at most 64 / n bits.
inline uint64_t Spread(uint64_t value, size_t n) {
#if defined(__x86_64__)
  if (has_fast_pdep) [[likely]] {
    asm volatile("pdep {%2, %1, %0|%0, %1, %2}" : "=r"(value) : "r"(value), "r"(kRunMasks[n][0]));
    return value;
  }
#endif
  for (int i = 4; i >= 0; --i) {
    if (n << i < 64) value = (value | value << ((n - 1) << i)) & kRunMasks[n][i];
  }
  return value;
}

// The Z-order key of n coordinates, where get(i) is coordinate i.
template <typename Get>
[[gnu::always_inline]] inline uint64_t Interleave(size_t n, Get get) {
  uint64_t key = 0;
  for (size_t i = 0; i < n; ++i) key = key << 1 | Spread(get(i), n);
  return key;
}

// The inverse of Spread, which ignores the bits between.
inline uint64_t Squeeze(uint64_t value, size_t n) {
#if defined(__x86_64__)
  if (has_fast_pdep) [[likely]] {
    asm volatile("pext {%2, %1, %0|%0, %1, %2}" : "=r"(value) : "r"(value), "r"(kRunMasks[n][0]));
    return value;
  }
#endif
  value &= kRunMasks[n][0];
  for (int i = 0; i <= 4; ++i) {
    if (n << i < 64) value = (value | value >> ((n - 1) << i)) & kRunMasks[n][i + 1];
  }
  return value;
}

}  // namespace lakecurve::internal

#endif  // LAKECURVE_CURVE_SPREAD_H_
