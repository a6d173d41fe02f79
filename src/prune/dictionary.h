// Numbers byte strings in ascending order, so that their bounds compare as integers.

#ifndef LAKECURVE_SRC_PRUNE_DICTIONARY_H_
#define LAKECURVE_SRC_PRUNE_DICTIONARY_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lakecurve/column/view.h"

namespace lakecurve::internal {

// The row numbers in ascending order of value. REQUIRES: fewer than 2^32 rows.
std::vector<uint32_t> AscendingRows(const ColumnView& column);

// Distinct strings, ascending from "". A string's code is its position.
class Dictionary {
 public:
  // Of the comparable bytes of `values`. Writes each row's code; a null's is 0.
  Dictionary(const ColumnView& values, std::span<uint32_t> codes);

  size_t size() const { return offsets_.size() - 1; }
  std::string_view operator[](size_t code) const {
    return {bytes_.data() + offsets_[code], offsets_[code + 1] - offsets_[code]};
  }

  // The least code whose string is not below `bytes`, or size().
  size_t CodeFrom(std::string_view bytes) const;

 private:
  std::string bytes_;
  std::vector<size_t> offsets_ = {0, 0};
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PRUNE_DICTIONARY_H_
