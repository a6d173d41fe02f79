// Encodes one field of a block of rows.

#ifndef LAKECURVE_SRC_ENCODE_WRITE_FIELD_H_
#define LAKECURVE_SRC_ENCODE_WRITE_FIELD_H_

#include <cstddef>

#include "column/block.h"
#include "encode/field_format.h"

namespace lakecurve::internal {

// Adds to each size the bytes that an escaped field takes beyond its marker.
void AddBodySizes(const ColumnView& rows, Block& block, size_t* sizes);

// Writes row i at `base + places[i]`. REQUIRES: !format.is_escaped().
void WriteFixed(const FieldFormat& format, const ColumnView& rows, Block& block, char* base,
                const size_t* places);

struct EscapedOutput {
  char* base;
  const size_t* places;  // Row i goes at `base + places[i]`.
  size_t* next_places;   // Gets each place plus the size of its body. May be `places`.
  const size_t* ends;    // A next place plus `reserved` must not pass this.
  size_t reserved;
  const char* spill_end;  // If set, all from the first place to here may be overwritten.
};

// Returns false, having written nothing past the ends but spill, if a row does not fit.
bool WriteEscaped(const FieldFormat& format, const ColumnView& rows, Block& block,
                  const EscapedOutput& output);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_ENCODE_WRITE_FIELD_H_
