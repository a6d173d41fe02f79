// Keys of up to 64 bits, one point at a time: interleave the coordinates, then translate the
// Z-order key into a Hilbert key several levels a step. scalar.h is the twin.

#ifndef LAKECURVE_SRC_CURVE_POINT_H_
#define LAKECURVE_SRC_CURVE_POINT_H_

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "lakecurve/curve/curve.h"
#include "lakecurve/curve/spread.h"

namespace lakecurve::internal {

enum class Direction { kToHilbert, kToZOrder };

// The Hilbert curve of 2 to 4 columns as a state machine that reads 8 or 9 bits a step.
template <size_t kColumns, Direction kDirection>
class HilbertTable {
 public:
  // Several keys in step hide one another's loads.
  template <size_t kCount>
  static void Translate(std::span<uint64_t, kCount> keys, int bits) {
    const HilbertTable& table = Get();
    // Extra levels at the bottom change none above them. So every key can start at the top.
    int unread_bits = static_cast<int>(kColumns) * bits;
    std::array<uint64_t, kCount> words;
    std::array<uint64_t, kCount> results = {};
    std::array<uint64_t, kCount> entries = {};
    for (size_t i = 0; i < kCount; ++i) words[i] = keys[i] << (64 - unread_bits);
#pragma GCC unroll 8
    for (int step = 0; step < 64 / kStepBits; ++step, unread_bits -= kStepBits) {
      if (step == 4 && unread_bits <= 0) break;  // Short keys stop half-way.
      for (size_t i = 0; i < kCount; ++i) {
        words[i] = std::rotl(words[i], kStepBits);
        entries[i] = table.entries_[(entries[i] & ~kStepMask) | (words[i] & kStepMask)];
        results[i] = results[i] << kStepBits | (entries[i] & kStepMask);
      }
    }
    for (size_t i = 0; i < kCount; ++i) keys[i] = results[i] >> -unread_bits;
  }

 private:
  static constexpr int kStepBits = kColumns == 3 ? 9 : 8;
  static constexpr uint64_t kStepMask = (1 << kStepBits) - 1;
  static constexpr size_t kStates = kColumns << (kColumns - 1);

  static const HilbertTable& Get() {
    static const HilbertTable table;
    return table;
  }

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
template <Direction kDirection, typename Count, size_t kCount>
[[gnu::always_inline]] inline void TranslateEach(std::span<uint64_t, kCount> keys, Count n,
                                                 int bits) {
  if constexpr (std::is_integral_v<Count>) {
    for (uint64_t& key : keys) key = TranslateByLevel(kDirection, key, n, bits);
  } else {
    HilbertTable<Count::value, kDirection>::Translate(keys, bits);
  }
}

template <Direction kDirection, typename Count>
[[gnu::always_inline]] inline uint64_t Translate(uint64_t key, Count n, int bits) {
  TranslateEach<kDirection>(std::span<uint64_t, 1>(&key, 1), n, bits);
  return key;
}

// Calls set(i, coordinate i).
template <typename Count, typename Set>
[[gnu::always_inline]] inline void PointOf(Curve curve, uint64_t key, Count n, int bits, Set set) {
  if (curve == Curve::kHilbert) key = Translate<Direction::kToZOrder>(key, n, bits);
  for (size_t i = 0; i < n; ++i) set(i, Squeeze(key >> (n - 1 - i), n));
}

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_CURVE_POINT_H_
