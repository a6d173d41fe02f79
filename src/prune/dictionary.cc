#include "prune/dictionary.h"

#include <algorithm>
#include <numeric>

#include "column/block.h"
#include "layout/ties.h"

namespace lakecurve::internal {

std::vector<uint32_t> AscendingRows(const ColumnView& column) {
  std::vector<uint32_t> rows(column.size());
  std::iota(rows.begin(), rows.end(), 0);
  if (rows.size() < 2) return rows;
  TieBreaker sorter({&column, 1}, rows, std::pmr::get_default_resource());
  sorter.Add(0, rows.size());
  sorter.Flush();
  return rows;
}

Dictionary::Dictionary(const ColumnView& values, std::span<uint32_t> codes) {
  const std::vector<uint32_t> rows = AscendingRows(values);
  Block block;
  ForEachBlock(values.Select(rows), [&](size_t begin, const ColumnView& slice) {
    block.Read(slice);
    for (const std::string_view value : block.bytes()) __builtin_prefetch(value.data());
    for (const std::string_view value : block.bytes()) {
      if (value != (*this)[size() - 1]) {
        bytes_ += value;
        offsets_.push_back(bytes_.size());
      }
      codes[rows[begin++]] = size() - 1;
    }
  });
}

size_t Dictionary::CodeFrom(std::string_view bytes) const {
  const auto is_below = [&](const size_t& offset) {
    return (*this)[&offset - offsets_.data()] < bytes;
  };
  return std::partition_point(offsets_.begin(), offsets_.end() - 1, is_below) - offsets_.begin();
}

}  // namespace lakecurve::internal
