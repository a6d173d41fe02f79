// The curves by their definitions, a level at a time: the twin of every vector kernel.

#ifndef LAKECURVE_SRC_CURVE_SCALAR_H_
#define LAKECURVE_SRC_CURVE_SCALAR_H_

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "absl/status/status.h"
#include "lakecurve/curve/curve.h"

namespace lakecurve::internal {

// The orientation of the Hilbert curve inside one cell, on the way from the whole grid down to a
// point (Butz 1971, as restated by Lawder 2000). Each level splits the cell into 2^columns. A
// *corner* names one of those by a bit from each coordinate, coordinate 0 highest; its *digit* is
// its place along the curve. Small and copyable, so a search can keep one for each open cell.
class HilbertState {
 public:
  explicit constexpr HilbertState(size_t column_count)
      : columns_(static_cast<uint32_t>(column_count)) {}

  constexpr uint32_t Digit(uint32_t corner) const {
    uint32_t digit = RotateLeft(corner ^ reflection_, rotation_);
    for (const int shift : {1, 2, 4, 8}) digit ^= digit >> shift;
    return digit;
  }

  constexpr uint32_t Corner(uint32_t digit) const {
    return RotateLeft(Gray(digit), columns_ - rotation_) ^ reflection_;
  }

  // Moves into the sub-cell at place `digit`.
  constexpr void Descend(uint32_t digit) {
    uint32_t axis = 0;
    if (digit != 0) {
      reflection_ ^= RotateLeft(Gray((digit - 1) & ~1U), columns_ - rotation_);
      axis = static_cast<uint32_t>(std::countr_one((digit - 1) | 1U));
      if (axis == columns_) axis = 0;
    }
    rotation_ += columns_ - 1 - axis;
    if (rotation_ >= columns_) rotation_ -= columns_;
  }

  friend bool operator==(const HilbertState&, const HilbertState&) = default;

 private:
  static constexpr uint32_t Gray(uint32_t digit) { return digit ^ (digit >> 1); }

  constexpr uint32_t RotateLeft(uint32_t word, uint32_t count) const {
    return ((word << count) | (word >> (columns_ - count))) & ((1U << columns_) - 1);
  }

  uint32_t columns_;
  uint32_t reflection_ = 0;
  uint32_t rotation_ = 0;
};

// HilbertState for two columns, in two bits: bit 0 of `state` exchanges the axes, and bit 1
// reverses both. Returns the digit of the corner (x, y), and descends into it.
constexpr uint32_t NextDigit2D(uint32_t x, uint32_t y, uint32_t& state) {
  const uint32_t low = x ^ y;
  const uint32_t high = ((state & 1) != 0 ? y : x) ^ state >> 1;
  if (high == low) state ^= high << 1 | 1;
  return high << 1 | low;
}

// These trust their arguments: the shape is valid, and every coordinate and key fits it.
LAKECURVE_EXPORT void ScalarKeyBytes(Curve curve, std::span<const uint64_t> point, int bits,
                                     uint8_t* key);
void ScalarPointOfBytes(Curve curve, const uint8_t* key, int bits, std::span<uint64_t> point);

// Fails unless the curves support this shape.
absl::Status CheckShape(size_t column_count, int bits);
// Also fails if the key is too wide for a uint64_t.
absl::Status CheckWordShape(size_t column_count, int bits);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_CURVE_SCALAR_H_
