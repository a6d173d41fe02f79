// Writes short rows of numbers by byte shuffles. Written one by one, such fields straddle the
// boundaries at which a store is slow; this way every store is a vector of finished rows.

#ifndef LAKECURVE_SRC_ENCODE_ROW_SHUFFLE_H_
#define LAKECURVE_SRC_ENCODE_ROW_SHUFFLE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/cpu.h"
#include "encode/field_format.h"

namespace lakecurve::internal {

// A *group* of kGroupRows rows of n bytes is n *chunks* of kGroupRows bytes, and the next group
// repeats the pattern. Each chunk is a constant, for markers and flipped bits, XOR some shuffles,
// each of 16 bytes of one field.
struct RowShuffle {
  static constexpr size_t kMaxRowBytes = 64;
#if defined(__x86_64__)
  static constexpr size_t kGroupRows = 32;
#else
  static constexpr size_t kGroupRows = 16;
#endif

  using Bytes = std::array<uint8_t, kGroupRows>;
  struct Step {
    Bytes
        order;  // For each byte of the chunk, which to take of the 16 at `first`. 0x80 takes none.
    uint32_t field;
    uint32_t value_bytes;
    uint32_t first;
  };
  struct Chunk {
    Bytes constant;
    std::vector<Step> steps;
  };

  // Gives nothing unless the fields are all numbers at their own width, and few enough.
  static std::optional<RowShuffle> For(std::span<const FieldFormat> fields);

  // Writes every row as if none were null. numbers[c] holds the bits of field c, side by side.
  // REQUIRES: target != CpuTarget::kScalar, and row_count >= kGroupRows.
  void Write(CpuTarget target, const char* const* numbers, size_t row_count, char* out) const;

  std::vector<Chunk> chunks;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_ENCODE_ROW_SHUFFLE_H_
