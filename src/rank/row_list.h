// The rows of a block that need more work. Listing them takes no branch, so a pass over all rows
// costs the same however they fall, and a second pass visits only these.

#ifndef LAKECURVE_SRC_RANK_ROW_LIST_H_
#define LAKECURVE_SRC_RANK_ROW_LIST_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "column/block.h"

namespace lakecurve::internal {

class RowList {
 public:
  // The rows whose mark is 1; the others' is 0.
  static RowList Marked(std::span<const uint32_t> marks) {
    RowList list;
#pragma GCC unroll 4
    for (size_t row = 0; row < marks.size(); ++row) {
      list.rows_[list.size_] = row;
      list.size_ += marks[row];
    }
    return list;
  }

  // REQUIRES: each row is offered at most once.
  void AddIf(bool wanted, size_t row) {
    rows_[size_] = row;
    size_ += wanted;
  }

  size_t size() const { return size_; }
  size_t operator[](size_t i) const { return rows_[i]; }
  const uint16_t* begin() const { return rows_; }
  const uint16_t* end() const { return rows_ + size_; }

 private:
  size_t size_ = 0;
  uint16_t rows_[kBlockRows];
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_RANK_ROW_LIST_H_
