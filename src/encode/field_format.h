// The bytes of one field of a row. A marker places nulls, and the body follows:
//
//   null first  00 [zeros, if the size is fixed]       null last  02 [zeros, likewise]
//   int16 -2    01 7f fe                               big-endian, offset by half the range
//   "a\0b"      01 61 00 ff 62 00 00                   00 is escaped as 00 ff; 00 00 ends it
//   "ab", 4     01 61 62 00 00 02                      fixed width: padded, then the length,
//   "abcdef", 4 01 61 62 63 64 05                      which is width + 1 for anything cut
//
// A float is half the range plus or minus the bits of its magnitude. A descending field inverts the
// body of a value, not its marker.

#ifndef LAKECURVE_SRC_ENCODE_FIELD_FORMAT_H_
#define LAKECURVE_SRC_ENCODE_FIELD_FORMAT_H_

#include <cstddef>
#include <cstdint>

#include "column/ordinal.h"
#include "lakecurve/encode/row_encoder.h"

namespace lakecurve::internal {

inline constexpr size_t kTerminatorBytes = 2;

struct FieldFormat {
  static constexpr size_t kMaxFixedWidth = 65'534;
  static constexpr char kValueMarker = 1;

  explicit FieldFormat(const SortField& field)
      : type(field.type),
        type_bytes(type.byte_width()),
        width(field.fixed_width > 0 ? field.fixed_width : type_bytes),
        length_bytes(!type.is_variable_width() || width == 0 ? 0 : (width < 255 ? 1 : 2)),
        null_marker(field.nulls_last ? 2 : 0),
        flip(field.descending ? -1 : 0) {}

  // Whether its size varies. If not, every value takes min_size() bytes.
  bool is_escaped() const { return type.is_variable_width() && width == 0; }
  size_t min_size() const { return 1 + width + length_bytes; }

  bool is_number() const { return HasOrdinals(type) && type != Type::kNull; }
  // The bits in which a number's body differs from its two's complement.
  uint64_t flipped_bits() const {
    return (HasSignedOrdinals(type) ? uint64_t{1} << (8 * type_bytes - 1) : 0) ^ flip;
  }

  Type type;
  size_t type_bytes;    // Of a fixed-width type.
  size_t width;         // Of a fixed body, without any length.
  size_t length_bytes;  // 0 unless strings are padded.
  char null_marker;
  int8_t flip;
};

// Row i's field goes at `base + places[i]`.
struct FieldPlaces {
  char* base;
  const size_t* places;
};

template <typename Bits>
inline constexpr Bits kTopBit = Bits{1} << (8 * sizeof(Bits) - 1);

template <typename Bits>
Bits SwapBytes(Bits bits) {
  if constexpr (sizeof(Bits) == 8) return __builtin_bswap64(bits);
  if constexpr (sizeof(Bits) == 4) return __builtin_bswap32(bits);
  if constexpr (sizeof(Bits) == 2) return __builtin_bswap16(bits);
  return bits;
}

// Returns use(an unsigned integer of `size` bytes). REQUIRES: size is 1, 2, 4 or 8.
template <typename Use>
auto WithBitsOfSize(size_t size, Use use) {
  if (size == 8) return use(uint64_t());
  if (size == 4) return use(uint32_t());
  if (size == 2) return use(uint16_t());
  return use(uint8_t());
}

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_ENCODE_FIELD_FORMAT_H_
