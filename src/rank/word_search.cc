#include "rank/word_search.h"

#include <vector>

#include "column/block.h"

namespace lakecurve::internal {
namespace {

// Fewer words miss bytes that the values use, and make a shallow tree.
constexpr size_t kMinAlphabetWords = 1024;

}  // namespace

WordSearch::WordSearch(std::span<const uint64_t> sorted, WordKind kind)
    : guide_(GuideTable::TryBuild(sorted, kind)) {
  if (guide_) return;
  if (sorted.size() >= kMinAlphabetWords) alphabet_ = Alphabet::Of(sorted);
  if (alphabet_) {
    std::vector<uint64_t> counts(sorted.size());
    alphabet_->Count(sorted, counts.data());
    guide_ = GuideTable::TryBuild(counts, WordKind::kIntegers);
    if (guide_) return;
    alphabet_.reset();
  }
  tree_ = EytzingerTree(sorted);
}

void WordSearch::UpperBounds(std::span<const uint64_t> values, uint32_t* out) const {
  if (!guide_) return tree_.UpperBounds(values, out);
  if (!alphabet_) return guide_->UpperBounds(values, out);
  uint64_t counts[kBlockRows];
  alphabet_->Count(values, counts);
  guide_->UpperBounds({counts, values.size()}, out);
}

}  // namespace lakecurve::internal
