// Encodes the fields of a block of rows whose size does not vary.

#ifndef LAKECURVE_SRC_ENCODE_WRITE_FIXED_H_
#define LAKECURVE_SRC_ENCODE_WRITE_FIXED_H_

#include <cstddef>
#include <span>

#include "column/block.h"
#include "encode/field_format.h"
#include "encode/row_shuffle.h"

namespace lakecurve::internal {

// REQUIRES: !format.is_escaped().
void WriteFixed(const FieldFormat& format, const ColumnView& rows, Block& block, FieldPlaces to);

// Writes whole rows, end to end, from row `begin` of the batch.
// REQUIRES: a vector target is active, and RowShuffle::kGroupRows <= count <= kBlockRows.
void WriteShuffled(const RowShuffle& shuffle, std::span<const FieldFormat> formats, Batch batch,
                   size_t begin, size_t count, Block& block, char* out);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_ENCODE_WRITE_FIXED_H_
