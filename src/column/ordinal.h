// Inside the library a non-null value takes one of two comparable forms, chosen by its type:
//
//   ordinal  a uint64_t whose order is the value's. Bools and unsigned integers are themselves;
//            signed integers, dates, times and decimals of up to 18 digits have their sign bit
//            flipped; floats are widened to double first.
//   bytes    a string whose memcmp order is the value's. Strings, binaries and UUIDs are
//            themselves; a longer decimal is big-endian with its sign bit flipped.
//
// So every algorithm is written twice at most, whatever the number of types and memory layouts.
// Both forms are stored in keys and never change.

#ifndef LAKECURVE_SRC_COLUMN_ORDINAL_H_
#define LAKECURVE_SRC_COLUMN_ORDINAL_H_

#include <bit>
#include <cstdint>
#include <limits>
#include <string_view>

#include "lakecurve/base/export.h"
#include "lakecurve/column/type.h"

namespace lakecurve::internal {

inline constexpr uint64_t kSignBit = uint64_t{1} << 63;
inline constexpr uint64_t kNanOrdinal = 0xfff8000000000000;

constexpr bool HasOrdinals(Type type) {
  return type.id() == Type::kDecimal ? type.precision() <= 18 : type.id() < Type::kString;
}

// Whether the type's ordinals are those of SignedOrdinal.
constexpr bool HasSignedOrdinals(Type type) {
  return type.is_signed_integer() || (type.id() >= Type::kDecimal && HasOrdinals(type));
}

constexpr uint64_t SignedOrdinal(int64_t value) { return static_cast<uint64_t>(value) ^ kSignBit; }
constexpr int64_t OrdinalToSigned(uint64_t ordinal) {
  return static_cast<int64_t>(ordinal ^ kSignBit);
}

// 2^63 plus or minus the bits of the magnitude, so the two zeros meet and neighbouring doubles have
// neighbouring ordinals. Uses masks, not comparisons, so that it vectorises on any x86-64.
constexpr uint64_t DoubleOrdinal(double value) {
  constexpr auto kInfinity = std::bit_cast<uint64_t>(std::numeric_limits<double>::infinity());
  const auto bits = std::bit_cast<uint64_t>(value);
  const uint64_t magnitude = bits & ~kSignBit;
  const uint64_t if_negative = 0 - (bits >> 63);
  const uint64_t if_nan = 0 - ((kInfinity - magnitude) >> 63);
  const uint64_t ordinal = kSignBit + ((magnitude ^ if_negative) - if_negative);
  return (ordinal & ~if_nan) | (kNanOrdinal & if_nan);
}
constexpr double OrdinalToDouble(uint64_t ordinal) {
  return std::bit_cast<double>(ordinal >= kSignBit ? ordinal - kSignBit
                                                   : kSignBit | (kSignBit - ordinal));
}

// These equal static_cast<double>, but vectorise with AVX2, which lacks that conversion.
constexpr double SmallIntegerToDouble(uint64_t below_2_to_52) {
  return std::bit_cast<double>(below_2_to_52 | std::bit_cast<uint64_t>(0x1p52)) - 0x1p52;
}
constexpr double IntegerToDouble(uint64_t value) {
  const auto high = std::bit_cast<double>(value >> 32 | std::bit_cast<uint64_t>(0x1p84));
  const auto low = std::bit_cast<double>((value & UINT32_MAX) | std::bit_cast<uint64_t>(0x1p52));
  return (high - (0x1p84 + 0x1p52)) + low;
}

LAKECURVE_EXPORT double HalfToDouble(uint16_t bits);
LAKECURVE_EXPORT uint16_t DoubleToHalf(double value);  // Rounds towards zero.

// The bytes of a value in memory, as an integer, and back. REQUIRES: HasOrdinals(type).
LAKECURVE_EXPORT uint64_t OrdinalToBits(Type type, uint64_t ordinal);
LAKECURVE_EXPORT uint64_t BitsToOrdinal(Type type, uint64_t bits);

// A long decimal's unscaled integer, from its comparable bytes. Never reverses two values.
LAKECURVE_EXPORT double LongDecimalToDouble(std::string_view bytes);

// Whether values of the two types share their comparable form, as int32 and int64 do.
LAKECURVE_EXPORT bool Comparable(Type a, Type b);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_COLUMN_ORDINAL_H_
