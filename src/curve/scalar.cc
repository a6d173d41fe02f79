#include "curve/scalar.h"

#include <algorithm>

#include "base/status.h"

namespace lakecurve::internal {
namespace {

size_t PaddingBits(size_t column_count, int bits) {
  return 8 * CurveKeyBytes(column_count, bits) - column_count * bits;
}

}  // namespace

void ScalarKeyBytes(Curve curve, std::span<const uint64_t> point, int bits, uint8_t* key) {
  HilbertState state(point.size());
  uint32_t pending = 0;
  size_t pending_bits = PaddingBits(point.size(), bits);
  for (int level = bits - 1; level >= 0; --level) {
    uint32_t digit = 0;
    for (const uint64_t coordinate : point) digit = digit << 1 | (coordinate >> level & 1);
    if (curve == Curve::kHilbert) {
      digit = state.Digit(digit);
      state.Descend(digit);
    }
    pending = pending << point.size() | digit;
    for (pending_bits += point.size(); pending_bits >= 8; pending_bits -= 8) {
      *key++ = static_cast<uint8_t>(pending >> (pending_bits - 8));
    }
  }
}

void ScalarPointOfBytes(Curve curve, const uint8_t* key, int bits, std::span<uint64_t> point) {
  std::ranges::fill(point, 0);
  HilbertState state(point.size());
  uint32_t pending = *key++;
  size_t pending_bits = 8 - PaddingBits(point.size(), bits);
  for (int level = bits - 1; level >= 0; --level) {
    for (; pending_bits < point.size(); pending_bits += 8) pending = pending << 8 | *key++;
    pending_bits -= point.size();
    const uint32_t digit = pending >> pending_bits & ((1U << point.size()) - 1);
    uint32_t corner = digit;
    if (curve == Curve::kHilbert) {
      corner = state.Corner(digit);
      state.Descend(digit);
    }
    for (size_t i = point.size(); i-- > 0; corner >>= 1) point[i] = point[i] << 1 | (corner & 1);
  }
}

absl::Status CheckShape(size_t column_count, int bits) {
  if (column_count < 1 || column_count > kMaxCurveColumns) {
    return Invalid("a curve takes 1 to ", kMaxCurveColumns, " columns, not ", column_count);
  }
  if (bits < 1 || bits > kMaxCurveBits) {
    return Invalid("a curve takes 1 to ", kMaxCurveBits, " bits a column, not ", bits);
  }
  return absl::OkStatus();
}

absl::Status CheckWordShape(size_t column_count, int bits) {
  if (IsWordShape(column_count, bits)) return absl::OkStatus();
  LAKECURVE_RETURN_IF_ERROR(CheckShape(column_count, bits));
  return Invalid(column_count, " columns of ", bits, " bits do not fit a 64-bit key; use byte ",
                 "keys, or at most ", 64 / column_count, " bits a column");
}

}  // namespace lakecurve::internal
