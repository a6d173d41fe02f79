// The rows of a block that need more work. A first pass over all rows marks them, which takes no
// branch and delays no load; a second visits only these.

#ifndef LAKECURVE_SRC_COLUMN_ROW_LIST_H_
#define LAKECURVE_SRC_COLUMN_ROW_LIST_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>

#include "base/bytes.h"
#include "column/block.h"

namespace lakecurve::internal {

class RowList {
 public:
  // All the rows below `count`.
  explicit RowList(size_t count) : size_(count) { std::iota(rows_, rows_ + count, uint16_t{0}); }

  // The rows below `count` for which is_wanted(row) is 1 and not 0. REQUIRES: count <= kBlockRows.
  template <typename IsWanted>
  RowList(size_t count, IsWanted is_wanted) {
    uint8_t marks[kBlockRows];
    for (size_t row = 0; row < count; ++row) marks[row] = is_wanted(row);
    size_t size = 0;
    size_t row = 0;
    for (; row + 8 <= count; row += 8) {
      const auto eight = Load<uint64_t>(&marks[row]);
      const Rows& marked = kMarked[eight * 0x0102040810204080 >> 56];  // Gathers a bit a byte.
      for (size_t i = 0; i < 8; ++i) rows_[size + i] = marked[i] + row;
      size += eight * 0x0101010101010101 >> 56;  // Adds the bytes.
    }
    for (; row < count; size += marks[row++]) rows_[size] = row;
    size_ = size;
  }

  // Those of its rows for which is_wanted(row) holds.
  template <typename IsWanted>
  RowList Where(IsWanted is_wanted) const {
    RowList kept(size_, [&](size_t i) { return is_wanted(rows_[i]); });
    for (size_t i = 0; i < kept.size_; ++i) kept.rows_[i] = rows_[kept.rows_[i]];
    return kept;
  }

  size_t size() const { return size_; }
  size_t operator[](size_t i) const { return rows_[i]; }
  const uint16_t* begin() const { return rows_; }
  const uint16_t* end() const { return rows_ + size_; }

 private:
  using Rows = std::array<uint16_t, 8>;

  // The places of each byte's set bits.
  static constexpr auto kMarked = [] {
    std::array<Rows, 256> table{};
    for (size_t byte = 0; byte < table.size(); ++byte) {
      for (size_t bit = 0, size = 0; bit < 8; size += byte >> bit++ & 1) table[byte][size] = bit;
    }
    return table;
  }();

  size_t size_;
  uint16_t rows_[kBlockRows];
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_COLUMN_ROW_LIST_H_
