// Places the rows of a block among sorted values of any type.

#ifndef LAKECURVE_SRC_RANK_BOUNDARY_SEARCH_H_
#define LAKECURVE_SRC_RANK_BOUNDARY_SEARCH_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "column/block.h"
#include "column/value.h"
#include "lakecurve/base/export.h"
#include "rank/string_search.h"
#include "rank/word_search.h"

namespace lakecurve::internal {

// A row's boundary index is 0 for null, else 1 plus the boundaries at or below it.
// Immutable. Its calls do not allocate, and need a block whose type is Comparable to its own.
class LAKECURVE_EXPORT BoundarySearch {
 public:
  BoundarySearch() = default;
  // `labels`, if given, has what to write in place of each boundary index.
  // REQUIRES: `boundaries` ascend strictly and none is null.
  BoundarySearch(Type type, std::span<const Value> boundaries, std::vector<uint32_t> labels = {});

  // Writes each row's boundary index, or its label.
  void Index(const Block& block, uint32_t* out) const;

  // Whether a row that is not null equals boundary number `boundary`, counting from 0.
  bool Equals(const Block& block, size_t row, size_t boundary) const {
    return strings_ ? block.bytes()[row] == (*strings_)[boundary]
                    : block.ordinals()[row] == ordinals_[boundary];
  }

  size_t size() const { return size_; }

 private:
  uint32_t Label(uint32_t index) const { return labels_.empty() ? index : labels_[index]; }
  void LookUp(std::span<const uint64_t> ordinals, uint32_t* out) const;
  void Search(const Block& block, uint32_t* out) const;

  size_t size_ = 0;
  std::vector<uint32_t> labels_;
  std::vector<uint64_t> ordinals_;

  // Only one of these three is in use.
  std::vector<uint32_t> by_ordinal_;  // A label for each ordinal of a short range.
  WordSearch words_;
  std::optional<StringSearch> strings_;
};

// Writes the boundary index of every row of `column`. A small dictionary is searched once an entry.
LAKECURVE_EXPORT void IndexColumn(const BoundarySearch& search, const ColumnView& column,
                                  Block& block, uint32_t* indexes);

// Sets out[i] to by_entry[codes[i]], or to `if_null` for a code that is null or out of range.
LAKECURVE_EXPORT void LookUpCodes(const ColumnView& codes, std::span<const uint32_t> by_entry,
                                  uint32_t if_null, Block& block, uint32_t* out);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_RANK_BOUNDARY_SEARCH_H_
