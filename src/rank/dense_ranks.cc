#include "rank/dense_ranks.h"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <numeric>
#include <string_view>
#include <type_traits>
#include <utility>

#include "absl/hash/hash.h"
#include "column/block.h"

namespace lakecurve::internal {
namespace {

constexpr uint32_t kNullId = 0;

template <typename T>
using Numbered = std::pmr::vector<std::pair<T, uint32_t>>;

// Gives each row the id of its value: kNullId, or a number from 1 in order of first appearance.
// Returns the distinct values with their ids. Hashing first leaves only those to sort. The table is
// our own because Abseil's are left corrupt when their allocator throws.
template <typename T, typename Values, typename Keep>
Numbered<T> NumberValues(const ColumnView& column, Values values_of, Keep keep,
                         std::pmr::vector<uint32_t>& ids) {
  std::pmr::vector<uint32_t> slots(std::bit_ceil(2 * column.size()), kNullId, ids.get_allocator());
  const size_t mask = slots.size() - 1;
  Numbered<T> distinct(ids.get_allocator());
  Block block;
  ForEachBlock(column, [&](size_t begin, const ColumnView& rows) {
    block.Read(rows);
    for (size_t i = 0; i < block.size(); ++i) {
      if (block.is_null(i)) continue;
      const T value = values_of(block)[i];
      size_t at = absl::Hash<T>()(value) & mask;
      while (slots[at] != kNullId && distinct[slots[at] - 1].first != value) at = (at + 1) & mask;
      if (slots[at] == kNullId) {
        slots[at] = distinct.size() + 1;
        distinct.emplace_back(keep(value), slots[at]);
      }
      ids[begin + i] = slots[at];
    }
  });
  return distinct;
}

// Many ordinals take a radix sort from the lowest digit, and skip the digits that they all share.
template <typename T>
void SortByValue(Numbered<T>& items) {
  constexpr int kDigitBits = 11;
  constexpr size_t kDigits = 1 << kDigitBits;
  if constexpr (std::is_same_v<T, uint64_t>) {
    if (items.size() >= kDigits) {
      Numbered<T> moved(items.size(), items.get_allocator());
      for (int shift = 0; shift < 64; shift += kDigitBits) {
        std::array<uint32_t, kDigits> starts = {};
        for (const auto& item : items) ++starts[(item.first >> shift) % kDigits];
        if (starts[(items[0].first >> shift) % kDigits] == items.size()) continue;
        std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
        for (const auto& item : items) moved[starts[(item.first >> shift) % kDigits]++] = item;
        items.swap(moved);
      }
      return;
    }
  }
  std::sort(items.begin(), items.end(),
            [](const auto& a, const auto& b) { return a.first < b.first; });
}

// Replaces the ids in result.ranks by ranks, and fills in the rest.
template <typename T>
void RankIds(Numbered<T> distinct, DenseRanks& result) {
  SortByValue(distinct);
  result.has_null = std::ranges::find(result.ranks, kNullId) != result.ranks.end();
  std::pmr::vector<uint32_t> rank_of_id(distinct.size() + 1, distinct.get_allocator());
  uint32_t rank_count = result.has_null ? 1 : 0;
  for (const auto& [value, id] : distinct) rank_of_id[id] = rank_count++;
  result.counts.resize(rank_count);
  result.example_rows.resize(rank_count);
  for (size_t row = result.ranks.size(); row-- > 0;) {
    const uint32_t rank = result.ranks[row] = rank_of_id[result.ranks[row]];
    ++result.counts[rank];
    result.example_rows[rank] = row;
  }
}

}  // namespace

DenseRanks RankDensely(const ColumnView& column, std::pmr::memory_resource* memory) {
  DenseRanks result{.ranks = std::pmr::vector<uint32_t>(column.size(), kNullId, memory),
                    .counts = std::pmr::vector<uint32_t>(memory),
                    .example_rows = std::pmr::vector<uint32_t>(memory)};
  if (HasOrdinals(column.type())) {
    const auto ordinals = [](const Block& block) { return block.ordinals(); };
    RankIds(NumberValues<uint64_t>(column, ordinals, std::identity(), result.ranks), result);
    return result;
  }
  // The bytes of a long decimal last only as long as their block. Others lie in the column.
  std::pmr::monotonic_buffer_resource arena(memory);
  const auto keep = [&](std::string_view value) {
    if (column.type().id() != Type::kDecimal) return value;
    auto* copy = static_cast<char*>(arena.allocate(value.size(), 1));
    return std::string_view(copy, value.copy(copy, value.size()));
  };
  const auto bytes = [](const Block& block) { return block.bytes(); };
  RankIds(NumberValues<std::string_view>(column, bytes, keep, result.ranks), result);
  return result;
}

}  // namespace lakecurve::internal
