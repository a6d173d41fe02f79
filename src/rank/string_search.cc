#include "rank/string_search.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/vectorized.h"
#include "column/block.h"
#include "column/row_list.h"

namespace lakecurve::internal {
namespace {

constexpr size_t kTrialRows = 8;

}  // namespace

StringSearch::StringSearch(std::vector<std::string> sorted)
    : sorted_(std::move(sorted)), heads_(sorted_.front(), sorted_.back()), inner_heads_(1) {
  if (sorted_.size() <= StringTable::kMaxStrings) table_.emplace(sorted_);

  std::vector<uint64_t> distinct_heads;
  for (uint32_t begin = 0, end = 1; begin < sorted_.size(); begin = end++) {
    const uint64_t head = distinct_heads.emplace_back(heads_.Of(sorted_[begin]));
    while (end < sorted_.size() && heads_.Of(sorted_[end]) == head) ++end;
    run_ends_.push_back(end);
    open_heads_.push_back(Heads::IsCut(head) ? head : Heads::kNoHead);
    inner_heads_.push_back(end - begin > 1 ? Heads(sorted_[begin], sorted_[end - 1]) : Heads());
  }
  head_search_ = WordSearch(distinct_heads);

  run_bits_ = (std::bit_width(run_ends_.size()) + 7) / 8 * 8;  // Whole bytes suit an Alphabet.
  for (uint32_t run = 1; run < run_ends_.size(); ++run) {
    for (uint32_t i = run_ends_[run - 1]; i < run_ends_[run]; ++i) {
      inner_words_.push_back(InnerWord(run, sorted_[i]));
    }
  }
  inner_search_ = WordSearch(inner_words_);
}

inline uint64_t StringSearch::InnerWord(uint32_t run, std::string_view text) const {
  return uint64_t{run} << (64 - run_bits_) | inner_heads_[run].Of(text) >> run_bits_;
}

void StringSearch::UpperBounds(std::span<const std::string_view> values, uint32_t* out) const {
  if (!table_ || values.size() < 2 * kTrialRows ||
      table_->Find(sorted_, values.first(kTrialRows), out).size() > kTrialRows / 2) {
    return SearchHeads(values, out);
  }
  const RowList missed = table_->Find(sorted_, values, out);
  BlockViews others;
  uint32_t bounds[kBlockRows];
  for (size_t i = 0; i < missed.size(); ++i) others.views[i] = values[missed[i]];
  SearchHeads({others.views, missed.size()}, bounds);
  for (size_t i = 0; i < missed.size(); ++i) out[missed[i]] = bounds[i];
}

void StringSearch::SearchHeads(std::span<const std::string_view> values, uint32_t* out) const {
  uint64_t words[kBlockRows];
  Vectorized([this, values, words = &words[0]] { heads_.OfEach(values, words); });
  const RowList tied = head_search_.UpperBounds({words, values.size()}, out).Where([&](size_t row) {
    return open_heads_[out[row]] == words[row];
  });
  for (size_t i = 0; i < tied.size(); ++i) words[i] = InnerWord(out[tied[i]], values[tied[i]]);
  if (run_ends_.size() <= sorted_.size()) {  // Else each run is one string.
    for (uint32_t& run : std::span(out, values.size())) run = run_ends_[run];
  }

  uint32_t bounds[kBlockRows];
  for (const size_t i : inner_search_.UpperBounds({words, tied.size()}, bounds)) {
    if (bounds[i] > 0 && inner_words_[bounds[i] - 1] == words[i]) {
      bounds[i] = BreakTie(values[tied[i]], bounds[i]);
    }
  }
  for (size_t i = 0; i < tied.size(); ++i) out[tied[i]] = bounds[i];
}

// The bound of a value whose inner word is that of the strings just before `end`.
uint32_t StringSearch::BreakTie(std::string_view value, uint32_t end) const {
  if (value >= sorted_[end - 1]) return end;
  size_t reach = 1;  // Gallop back, since most ties are with few strings.
  while (reach < end && inner_words_[end - 1 - reach] == inner_words_[end - 1]) reach *= 2;
  const auto last = sorted_.begin() + end - 1;
  return std::upper_bound(last - std::min<size_t>(reach - 1, end - 1), last, value) -
         sorted_.begin();
}

}  // namespace lakecurve::internal
