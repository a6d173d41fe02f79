// Space-filling curves, one point at a time. For many rows, batch.h is far faster.
//
// A point has 1 to 16 unsigned coordinates of `bits` bits each, and its key has columns * bits
// bits, of which the most significant comes from coordinate 0. Keys are the same on every CPU and
// in every release. Nothing here needs set-up or allocates, and any thread may call it.

#ifndef LAKECURVE_CURVE_CURVE_H_
#define LAKECURVE_CURVE_CURVE_H_

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <span>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "lakecurve/base/export.h"
#include "lakecurve/curve/spread.h"

namespace lakecurve {

enum class Curve {
  // Consecutive keys are neighbouring cells. This is the classic curve in two dimensions and Delta
  // Lake's in any number. `bits` is part of the format: a point's key may change with it.
  kHilbert,
  // Interleaved bits: bit j of coordinate i is bit j * columns + (columns - 1 - i) of the key.
  kZOrder,
};

inline constexpr size_t kMaxCurveColumns = 16;
inline constexpr int kMaxCurveBits = 64;

// The size of a byte key, which is big-endian and padded on the left with zero bits.
constexpr size_t CurveKeyBytes(size_t column_count, int bits) {
  return (column_count * static_cast<size_t>(bits) + 7) / 8;
}

namespace internal {
constexpr bool IsWordShape(size_t column_count, int bits) {
  return column_count >= 1 && column_count <= kMaxCurveColumns && bits >= 1 &&
         column_count * bits <= 64;
}
LAKECURVE_EXPORT absl::Status RefusePoint(std::span<const uint64_t> point, int bits);
LAKECURVE_EXPORT uint64_t ZOrderToHilbert(uint64_t key, size_t column_count, int bits);
}  // namespace internal

struct Point2D {
  friend bool operator==(const Point2D&, const Point2D&) = default;

  uint32_t x = 0;
  uint32_t y = 0;
};

// The key of (x, y). A coordinate above 2^bits - 1 counts as 2^bits - 1; it never wraps.
// REQUIRES: 1 <= bits <= 32.
LAKECURVE_EXPORT uint64_t Hilbert2D(uint64_t x, uint64_t y, int bits);
inline uint64_t ZOrder2D(uint64_t x, uint64_t y, int bits = 32) {
  assert(bits >= 1 && bits <= 32);
  const uint64_t max = internal::MaxOfBits(bits);
  return internal::Spread(std::min(x, max), 2) << 1 | internal::Spread(std::min(y, max), 2);
}

// Their inverses. A key past the end of the curve counts as the last.
// REQUIRES: 1 <= bits <= 32.
LAKECURVE_EXPORT Point2D DecodeHilbert2D(uint64_t key, int bits);
inline Point2D DecodeZOrder2D(uint64_t key, int bits = 32) {
  assert(bits >= 1 && bits <= 32);
  key = std::min(key, internal::MaxOfBits(2 * bits));
  return {static_cast<uint32_t>(internal::Squeeze(key >> 1, 2)),
          static_cast<uint32_t>(internal::Squeeze(key, 2))};
}

// The key of `point`. Fails if a coordinate needs more than `bits` bits, or the key more than 64.
inline absl::StatusOr<uint64_t> EncodePoint(Curve curve, std::span<const uint64_t> point,
                                            int bits) {
  uint64_t seen = 0;
  for (const uint64_t coordinate : point) seen |= coordinate;
  if (!internal::IsWordShape(point.size(), bits) || seen > internal::MaxOfBits(bits)) [[unlikely]] {
    return internal::RefusePoint(point, bits);
  }
  const uint64_t key = internal::Interleave(point.size(), [=](size_t i) { return point[i]; });
  return curve == Curve::kZOrder ? key : internal::ZOrderToHilbert(key, point.size(), bits);
}

// The same for a key of any width. `key` holds CurveKeyBytes(point.size(), bits) bytes.
LAKECURVE_EXPORT absl::Status EncodePointBytes(Curve curve, std::span<const uint64_t> point,
                                               int bits, std::span<uint8_t> key);

// Their inverses, for point.size() columns. They fail if `key` lies past the end of the curve.
LAKECURVE_EXPORT absl::Status DecodePoint(Curve curve, uint64_t key, int bits,
                                          std::span<uint64_t> point);
LAKECURVE_EXPORT absl::Status DecodePointBytes(Curve curve, std::span<const uint8_t> key, int bits,
                                               std::span<uint64_t> point);

}  // namespace lakecurve

#endif  // LAKECURVE_CURVE_CURVE_H_
