#include "lakecurve/curve/curve.h"

#include "base/status.h"
#include "curve/point.h"
#include "curve/scalar.h"

namespace lakecurve {
namespace {

using internal::Direction;
using internal::Invalid;
using internal::MaxOfBits;

constexpr std::integral_constant<size_t, 2> kTwo;

absl::Status CheckCoordinates(std::span<const uint64_t> point, int bits) {
  for (size_t i = 0; i < point.size(); ++i) {
    if (point[i] > MaxOfBits(bits)) {
      return Invalid("coordinate ", i, " is ", point[i], ", which does not fit in ", bits, " bits");
    }
  }
  return absl::OkStatus();
}

absl::Status CheckByteShape(size_t column_count, int bits, size_t key_bytes) {
  LAKECURVE_RETURN_IF_ERROR(internal::CheckShape(column_count, bits));
  if (key_bytes != CurveKeyBytes(column_count, bits)) {
    return Invalid("a key of ", column_count, " columns of ", bits, " bits has ",
                   CurveKeyBytes(column_count, bits), " bytes, not ", key_bytes);
  }
  return absl::OkStatus();
}

absl::Status PastTheEnd(size_t column_count, int bits) {
  return Invalid("the key lies past the end of a curve of ", column_count, " columns of ", bits,
                 " bits");
}

}  // namespace

absl::Status internal::RefusePoint(std::span<const uint64_t> point, int bits) {
  LAKECURVE_RETURN_IF_ERROR(CheckWordShape(point.size(), bits));
  return CheckCoordinates(point, bits);
}

uint64_t internal::ZOrderToHilbert(uint64_t key, size_t column_count, int bits) {
  return WithColumnCount(column_count,
                         [=](auto n) { return Translate<Direction::kToHilbert>(key, n, bits); });
}

uint64_t Hilbert2D(uint64_t x, uint64_t y, int bits) {
  return internal::Translate<Direction::kToHilbert>(ZOrder2D(x, y, bits), kTwo, bits);
}

Point2D DecodeHilbert2D(uint64_t key, int bits) {
  assert(bits >= 1 && bits <= 32);
  key = std::min(key, MaxOfBits(2 * bits));
  return DecodeZOrder2D(internal::Translate<Direction::kToZOrder>(key, kTwo, bits));
}

absl::Status EncodePointBytes(Curve curve, std::span<const uint64_t> point, int bits,
                              std::span<uint8_t> key) {
  LAKECURVE_RETURN_IF_ERROR(CheckByteShape(point.size(), bits, key.size()));
  LAKECURVE_RETURN_IF_ERROR(CheckCoordinates(point, bits));
  internal::ScalarKeyBytes(curve, point, bits, key.data());
  return absl::OkStatus();
}

absl::Status DecodePoint(Curve curve, uint64_t key, int bits, std::span<uint64_t> point) {
  LAKECURVE_RETURN_IF_ERROR(internal::CheckWordShape(point.size(), bits));
  if (key > MaxOfBits(static_cast<int>(point.size()) * bits)) return PastTheEnd(point.size(), bits);
  internal::WithColumnCount(point.size(), [&](auto n) {
    internal::PointOf(curve, key, n, bits, [&](size_t i, uint64_t value) { point[i] = value; });
  });
  return absl::OkStatus();
}

absl::Status DecodePointBytes(Curve curve, std::span<const uint8_t> key, int bits,
                              std::span<uint64_t> point) {
  LAKECURVE_RETURN_IF_ERROR(CheckByteShape(point.size(), bits, key.size()));
  const size_t first_byte_bits = point.size() * bits - 8 * (key.size() - 1);
  if (key[0] >> first_byte_bits != 0) return PastTheEnd(point.size(), bits);
  internal::ScalarPointOfBytes(curve, key.data(), bits, point);
  return absl::OkStatus();
}

}  // namespace lakecurve
