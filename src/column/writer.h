// Fills a Column in place, for code that makes values instead of copying them.

#ifndef LAKECURVE_SRC_COLUMN_WRITER_H_
#define LAKECURVE_SRC_COLUMN_WRITER_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "lakecurve/column/column.h"

namespace lakecurve::internal {

// Rows are drafted, filled and then committed. Until then the column is as it was, and another
// draft replaces them.
class ColumnWriter {
 public:
  explicit ColumnWriter(Column& column) : column_(column) {}

  // Makes room for this many rows in all, whose strings take `text_bytes`.
  void Reserve(size_t row_count, size_t text_bytes = 0);

  // Returns the bytes of the next fixed-width rows, to be filled.
  std::span<char> DraftFixed(size_t row_count);

  // The same for strings of the sizes of `texts`. `spill` more bytes may be written after them.
  std::span<char> DraftTexts(std::span<const std::string_view> texts, size_t spill = 0);

  // `nulls` is 1 for a null row and else 0, or is nullptr if there are none.
  void Commit(size_t row_count, const uint8_t* nulls);

 private:
  std::span<char> Grow(size_t begin, size_t end, size_t spill);

  Column& column_;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_COLUMN_WRITER_H_
