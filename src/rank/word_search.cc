#include "rank/word_search.h"

#include <vector>

#include "column/block.h"

namespace lakecurve::internal {
namespace {

// Fewer words miss bytes that the values use, and make a shallow tree.
constexpr size_t kMinAlphabetWords = 1024;

}  // namespace

WordSearch::WordSearch(std::span<const uint64_t> sorted, WordKind kind)
    : guide_(GuideTable::TryBuild(sorted, sorted, kind)) {
  if (guide_) return;
  if (sorted.size() >= kMinAlphabetWords) alphabet_ = Alphabet::Of(sorted);
  if (alphabet_) {
    std::vector<uint64_t> numbers(sorted.size());
    alphabet_->Read(sorted, numbers.data());
    guide_ = GuideTable::TryBuild(sorted, numbers, WordKind::kIntegers);
    if (guide_) return;
    alphabet_.reset();
  }
  tree_ = EytzingerTree(sorted);
}

RowList WordSearch::UpperBounds(std::span<const uint64_t> values, uint32_t* out) const {
  if (!guide_) {
    tree_.UpperBounds(values, out);
    return RowList(values.size());
  }
  if (!alphabet_) return guide_->UpperBounds(values, values.data(), out);
  uint64_t numbers[kBlockRows];
  alphabet_->Read(values, numbers);
  return guide_->UpperBounds(values, numbers, out);
}

}  // namespace lakecurve::internal
