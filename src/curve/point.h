// Keys of up to 64 bits, one point at a time: interleave the coordinates, then translate the
// Z-order key into a Hilbert key several levels a step. scalar.h is the twin.

#ifndef LAKECURVE_SRC_CURVE_POINT_H_
#define LAKECURVE_SRC_CURVE_POINT_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "lakecurve/curve/curve.h"
#include "lakecurve/curve/spread.h"

namespace lakecurve::internal {

enum class Direction { kToHilbert, kToZOrder };

// The Hilbert curve of 2 to 4 columns as a state machine that reads 8 or 9 bits a step.
template <size_t kColumns, Direction kDirection>
class HilbertTable {
 public:
  static uint64_t Translate(uint64_t key, int bits) {
    static const HilbertTable table;
    // Extra levels at the bottom change none above them, so every key starts at the top.
    const int padding = kColumns * (64 / kColumns - bits);
    key <<= padding;
    uint64_t result = 0;
    uint32_t entry = 0;
#pragma GCC unroll 8
    for (int shift = (64 / kStepBits - 1) * kStepBits; shift >= 0; shift -= kStepBits) {
      entry = table.entries_[(entry & ~kStepMask) | (key >> shift & kStepMask)];
      result |= uint64_t{entry & kStepMask} << shift;
      if (shift <= padding) break;
    }
    return result >> padding;
  }

 private:
  static constexpr int kStepBits = kColumns == 3 ? 9 : 8;
  static constexpr uint32_t kStepMask = (1 << kStepBits) - 1;
  static constexpr size_t kStates = kColumns << (kColumns - 1);

  HilbertTable();

  // Entry (state << kStepBits | input) is (next state << kStepBits | output).
  std::array<uint16_t, kStates << kStepBits> entries_;
};

// The same for any number of columns, a level a step.
uint64_t TranslateByLevel(Direction direction, uint64_t key, size_t column_count, int bits);

// Calls use(column_count), as a constant for the counts that have a table.
template <typename Use>
[[gnu::always_inline]] inline auto WithColumnCount(size_t column_count, Use use) {
  if (column_count == 2) return use(std::integral_constant<size_t, 2>());
  if (column_count == 3) return use(std::integral_constant<size_t, 3>());
  if (column_count == 4) return use(std::integral_constant<size_t, 4>());
  return use(column_count);
}

// In these, `n` comes from WithColumnCount, and the shape and the values are trusted.
template <Direction kDirection, typename Count>
uint64_t Translate(uint64_t key, Count n, int bits) {
  if constexpr (std::is_integral_v<Count>) {
    return TranslateByLevel(kDirection, key, n, bits);
  } else {
    return HilbertTable<Count::value, kDirection>::Translate(key, bits);
  }
}

// get(i) returns coordinate i.
template <typename Count, typename Get>
[[gnu::always_inline]] inline uint64_t KeyOf(Curve curve, Count n, int bits, Get get) {
  const uint64_t key = Interleave(n, get);
  return curve == Curve::kZOrder ? key : Translate<Direction::kToHilbert>(key, n, bits);
}

// Calls set(i, coordinate i).
template <typename Count, typename Set>
[[gnu::always_inline]] inline void PointOf(Curve curve, uint64_t key, Count n, int bits, Set set) {
  if (curve == Curve::kHilbert) key = Translate<Direction::kToZOrder>(key, n, bits);
  for (size_t i = 0; i < n; ++i) set(i, Squeeze(key >> (n - 1 - i), n));
}

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_CURVE_POINT_H_
