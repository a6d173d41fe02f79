// Encodes the strings of a block of rows, escaped and terminated.

#ifndef LAKECURVE_SRC_ENCODE_WRITE_ESCAPED_H_
#define LAKECURVE_SRC_ENCODE_WRITE_ESCAPED_H_

#include <cstddef>

#include "column/block.h"
#include "encode/field_format.h"

namespace lakecurve::internal {

// Adds to each size the bytes that an escaped field takes beyond its marker.
void AddBodySizes(const ColumnView& rows, Block& block, size_t* sizes);

// What [start, end) has beyond `size` bytes. Its sign is set if it has less, or if `end` is absurd,
// so that the OR over many rows says whether all fit, and whether exactly.
inline size_t Excess(size_t start, size_t end, size_t size) {
  return (end - start - size) | (end & kSignBit);
}

// Row i has room for a body of `ends[i] - reserved - places[i]` bytes.
struct EscapedRoom {
  const size_t* ends;
  size_t reserved;
  bool must_fill;
  size_t* next_places;  // Gets each place plus the size of its body.
  // If set, everything from the first place to here may be overwritten.
  const char* spill_end;
};

// Returns false if a body does not suit its room.
bool WriteEscaped(const FieldFormat& format, const ColumnView& rows, Block& block, FieldPlaces to,
                  const EscapedRoom& room);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_ENCODE_WRITE_ESCAPED_H_
