// Searches 64-bit words by the fastest method that suits them.

#ifndef LAKECURVE_SRC_RANK_WORD_SEARCH_H_
#define LAKECURVE_SRC_RANK_WORD_SEARCH_H_

#include <cstdint>
#include <optional>
#include <span>

#include "rank/alphabet.h"
#include "rank/eytzinger.h"
#include "rank/guide_table.h"

namespace lakecurve::internal {

// A guide table if one fits, perhaps only after an alphabet has closed the gaps; else a tree.
class WordSearch {
 public:
  WordSearch() = default;
  // REQUIRES: `sorted` ascends, though words may repeat.
  explicit WordSearch(std::span<const uint64_t> sorted, WordKind kind = WordKind::kIntegers);

  // Writes for each value how many words are at or below it. Returns some rows, among which are
  // all that equal a word. REQUIRES: at most kBlockRows values.
  RowList UpperBounds(std::span<const uint64_t> values, uint32_t* out) const;

 private:
  std::optional<GuideTable> guide_;
  std::optional<Alphabet> alphabet_;  // If set, its numbers are the guide table's outlines.
  EytzingerTree tree_;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_RANK_WORD_SEARCH_H_
