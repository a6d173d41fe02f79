// Fills a Column in place, for code that makes values instead of copying them.

#ifndef LAKECURVE_SRC_COLUMN_WRITER_H_
#define LAKECURVE_SRC_COLUMN_WRITER_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "lakecurve/column/column.h"

namespace lakecurve::internal {

// In all of these, `nulls` is 1 for a null row and else 0, or is nullptr if there are none.
class ColumnWriter {
 public:
  explicit ColumnWriter(Column& column) : column_(column) {}

  // Makes room for this many rows in all, whose strings take `text_bytes`.
  void Reserve(size_t row_count, size_t text_bytes = 0);

  // Adds fixed-width rows, and returns the bytes of their values, to be filled.
  std::span<char> AddFixed(size_t row_count, const uint8_t* nulls);

  // Adds strings of the sizes of `texts`, and returns their bytes, to be filled. `spill` more bytes
  // may be written after them.
  std::span<char> AddTexts(std::span<const std::string_view> texts, const uint8_t* nulls,
                           size_t spill = 0);

  // Keeps only the first strings.
  void TruncateTexts(size_t row_count);

 private:
  std::span<char> Add(size_t row_count, const uint8_t* nulls, size_t begin, size_t end,
                      size_t spill);

  Column& column_;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_COLUMN_WRITER_H_
