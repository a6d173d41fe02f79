// Searches 64-bit words in constant time, where they are spread smoothly enough.

#ifndef LAKECURVE_SRC_RANK_GUIDE_TABLE_H_
#define LAKECURVE_SRC_RANK_GUIDE_TABLE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "column/row_list.h"
#include "lakecurve/base/export.h"

namespace lakecurve::internal {

// What words stand for. It only guides the choice of a search: the results are the same.
enum class WordKind { kIntegers, kDoubleOrdinals };

// An increasing function gives each word a *position*: a cell, and a *rest* within it. A cell's
// 32-bit entry says how many words lie in earlier cells, and holds the rests of up to two of its
// own. So one load answers a search, unless a rest ties or the cell is crowded; only then are the
// real words read. That suits uniform, normal and long-tailed columns, but not tight clusters.
class LAKECURVE_EXPORT GuideTable {
 public:
  // Positions come from `outlines`, one a word, which may be the words themselves or any function
  // of them that never decreases. Gives nothing if those bunch, or are so few that a tree is as
  // fast. REQUIRES: `sorted` ascends, though words may repeat.
  static std::optional<GuideTable> TryBuild(std::span<const uint64_t> sorted,
                                            std::span<const uint64_t> outlines, WordKind kind);

  // Writes for each value how many words are at or below it. Returns some rows, among which are all
  // that equal a word. REQUIRES: at most kBlockRows values.
  RowList UpperBounds(std::span<const uint64_t> values, const uint64_t* outlines,
                      uint32_t* out) const;

 private:
  // The leading bits of a double are a piecewise linear logarithm. Adding `knee` to a word's
  // distance from `least` first makes them linear below it, so one formula covers both kinds of
  // spread. Rounding only makes positions tie: it never changes a result.
  struct Ruler {
    template <WordKind kKind>
    double Distance(uint64_t word) const;
    template <WordKind kKind>
    uint64_t Position(uint64_t word) const;
    uint64_t Position(uint64_t word) const;

    WordKind kind;
    uint64_t least;
    uint64_t greatest;
    int dropped_bits;  // Of an integer distance, so that it fits a double.
    int rest_bits;
    double knee = 0;
    int shift = 0;
  };

  static double Cost(const Ruler& ruler, std::span<const uint64_t> outlines, double limit);
  GuideTable(std::span<const uint64_t> sorted, std::span<const uint64_t> outlines,
             const Ruler& ruler);

  Ruler ruler_;
  std::vector<uint64_t> words_;    // Followed by a greater one.
  std::vector<uint32_t> entries_;  // By cell: words before it, second rest, first rest.
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_RANK_GUIDE_TABLE_H_
