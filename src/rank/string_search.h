// Searches strings mostly as integers.

#ifndef LAKECURVE_SRC_RANK_STRING_SEARCH_H_
#define LAKECURVE_SRC_RANK_STRING_SEARCH_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rank/heads.h"
#include "rank/string_table.h"
#include "rank/word_search.h"

namespace lakecurve::internal {

// Rows go through up to four stages, and each hands on only those that it cannot decide:
//
//   1. a hash table, if the block's first rows are mostly found in it;
//   2. a search of the distinct heads;
//   3. for rows that tie with a *run* of strings with one head, such as the URLs of one host, a
//      search of *inner words*: the run's number, then the bytes after the run's longer prefix;
//   4. for rows that tie again, whole strings.
class StringSearch {
 public:
  // REQUIRES: at least one string, and they ascend strictly.
  explicit StringSearch(std::vector<std::string> sorted);

  // For each value, how many strings are at or below it. REQUIRES: at most kBlockRows values.
  void UpperBounds(std::span<const std::string_view> values, uint32_t* out) const;

  const std::string& operator[](size_t i) const { return sorted_[i]; }

 private:
  uint64_t InnerWord(uint32_t run, std::string_view text) const;
  void SearchHeads(std::span<const std::string_view> values, uint32_t* out) const;
  uint32_t BreakTie(std::string_view value, uint32_t end) const;

  std::vector<std::string> sorted_;
  std::optional<StringTable> table_;

  Heads heads_;
  WordSearch head_search_;
  // By run, after an empty one. An open head is one that is cut; the others are kNoHead.
  std::vector<uint32_t> run_ends_ = {0};
  std::vector<uint64_t> open_heads_ = {Heads::kNoHead};

  int run_bits_ = 0;
  std::vector<Heads> inner_heads_;     // By run.
  std::vector<uint64_t> inner_words_;  // By string.
  WordSearch inner_search_;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_RANK_STRING_SEARCH_H_
