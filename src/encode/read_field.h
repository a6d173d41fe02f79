// Decodes one field of a block of rows.

#ifndef LAKECURVE_SRC_ENCODE_READ_FIELD_H_
#define LAKECURVE_SRC_ENCODE_READ_FIELD_H_

#include <cstddef>
#include <optional>
#include <string_view>

#include "column/block.h"
#include "encode/field_format.h"
#include "lakecurve/column/column.h"

namespace lakecurve::internal {

// Up to kBlockRows rows, part read. Row i's next field is at `starts[i] + skip`. After it the row
// has the least size of every field that is left, and spare[i] bytes more.
struct UnreadRows {
  size_t count;
  size_t skip;
  std::string_view buffer;  // All the rows, if they lie end to end. Otherwise empty.
  const char* starts[kBlockRows];
  size_t spare[kBlockRows];
};

// Appends the next field to `column` and moves past it, or else returns a row that is malformed.
// `takes_the_rest` says that no later field varies in size.
std::optional<size_t> ReadField(const FieldFormat& format, bool takes_the_rest, UnreadRows& rows,
                                Column& column);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_ENCODE_READ_FIELD_H_
