// One column's way from values to coordinates. There is one kind for each Scale.

#ifndef LAKECURVE_SRC_KEY_AXIS_H_
#define LAKECURVE_SRC_KEY_AXIS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <span>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "base/bytes.h"
#include "column/block.h"

namespace lakecurve::internal {

struct AxisShape {
  // The coordinate of a value that lies `fraction` / 2^64 of the way along the axis. Where bits
  // are plentiful, 0 is kept for nulls.
  uint64_t Coordinate(uint64_t fraction) const {
    return std::max<uint64_t>(Place(fraction), bits >= 16 ? 1 : 0);
  }
  // The same for at most 32 bits, from the fraction's upper half.
  uint32_t NarrowCoordinate(uint32_t upper) const {
    if (share < kWhole) upper = uint64_t{upper} * static_cast<uint32_t>(share) >> 32;
    return std::max<uint32_t>(upper >> (32 - bits), bits >= 16 ? 1 : 0);
  }
  uint64_t Place(uint64_t fraction) const {
    return (share >= kWhole ? fraction : (fraction >> 32) * share) >> (64 - bits);
  }

  static constexpr uint64_t kWhole = uint64_t{1} << 32;

  Type type;
  int bits;
  // How much of the axis the column spans, out of kWhole. A curve cuts every axis equally finely,
  // so a column that is squeezed into a quarter gets a quarter as many cuts: that is a weight.
  uint64_t share = kWhole;
  // In the learned order, a rank axis gives its column's PatternTerm in place of a coordinate.
  std::span<const uint8_t> pattern;
  size_t column = 0;
};

class Axis {
 public:
  virtual ~Axis() = default;

  // Writes a coordinate for each row of `block`. The first form needs at most 32 bits.
  virtual absl::Status Map(const Block& block, uint32_t* coordinates) const = 0;
  virtual absl::Status Map(const Block& block, uint64_t* coordinates) const = 0;

  virtual size_t CountOutOfRange(const ColumnView& rows) const = 0;
  virtual void Write(ByteWriter& out) const = 0;
};

using AxisOr = absl::StatusOr<std::unique_ptr<const Axis>>;

// REQUIRES: at most 32 bits.
AxisOr FitRankAxis(AxisShape shape, const ColumnView& sample, uint32_t max_boundaries,
                   std::pmr::memory_resource* memory);
AxisOr ReadRankAxis(AxisShape shape, ByteReader& in);

AxisOr FitRangeAxis(AxisShape shape, const ColumnView& sample);
AxisOr ReadRangeAxis(AxisShape shape, ByteReader& in);

AxisOr MakeRawAxis(AxisShape shape);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_KEY_AXIS_H_
