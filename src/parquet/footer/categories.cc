#include "parquet/footer/categories.h"

#include <algorithm>
#include <cstdint>

#include "base/status.h"

namespace lakecurve::internal {
namespace {

template <typename Part, typename Whole>
bool IsSubsequence(const Part& part, const Whole& whole) {
  size_t found = 0;
  for (const auto& value : whole) found += found < part.size() && part[found] == value;
  return found == part.size();
}

}  // namespace

void Categories::AddList(std::span<const std::string_view> list) {
  constexpr size_t kMaxLists = 16;
  const auto holds_list = [&](const auto& each) { return IsSubsequence(list, each); };
  if (!is_known() || list.empty() || std::ranges::any_of(lists_, holds_list)) return;
  for (const std::string_view value : list) AddValue(value);
  has_one_order_ = false;
  if (!is_known() || lists_.size() == kMaxLists) return;
  std::erase_if(lists_, [&](const auto& each) { return IsSubsequence(each, list); });
  lists_.emplace_back(list.begin(), list.end());
  has_one_order_ = lists_.size() == 1 && list.size() == values_.size();
  if (has_one_order_) values_ = lists_[0];
}

void Categories::AddValue(std::string_view value) {
  if (!is_known() || seen_.contains(ToAbsl(value))) return;
  seen_.emplace(ToAbsl(value));
  values_.emplace_back(value);
  bytes_ += sizeof(uint32_t) + value.size();
  has_one_order_ = false;
  if (is_known()) return;
  values_ = {};
  seen_ = {};
  lists_ = {};
}

bool CategoryColumn::is_for_every_row_group() const {
  constexpr size_t kShortBytes = 4 << 10;
  return (is_ordered && categories.has_one_order()) || categories.bytes() <= kShortBytes;
}

void DropLongLists(CategoryColumns& columns) {
  std::erase_if(columns, [](const auto& entry) { return !entry.second.is_for_every_row_group(); });
}

}  // namespace lakecurve::internal
