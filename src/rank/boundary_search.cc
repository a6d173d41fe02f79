#include "rank/boundary_search.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "base/vectorized.h"

namespace lakecurve::internal {
namespace {

// A table by ordinal may have this many entries, or this many for each boundary.
constexpr uint64_t kShortRange = 1 << 14;
constexpr uint64_t kShortRangePerBoundary = 4;

}  // namespace

BoundarySearch::BoundarySearch(Type type, std::span<const Value> boundaries,
                               std::vector<uint32_t> labels)
    : size_(boundaries.size()), labels_(std::move(labels)) {
  if (boundaries.empty()) return;
  if (!HasOrdinals(type)) {
    std::vector<std::string> strings;
    for (const Value& boundary : boundaries) strings.push_back(boundary.bytes);
    strings_.emplace(std::move(strings));
    return;
  }
  for (const Value& boundary : boundaries) ordinals_.push_back(boundary.ordinal);
  const uint64_t range = ordinals_.back() - ordinals_.front();
  if (range > std::max(kShortRange, kShortRangePerBoundary * size_)) {
    words_ =
        WordSearch(ordinals_, type.is_float() ? WordKind::kDoubleOrdinals : WordKind::kIntegers);
    return;
  }
  for (size_t i = 0; i < size_; ++i) {
    by_ordinal_.resize(ordinals_[i] - ordinals_.front(), Label(1 + i));
  }
  by_ordinal_.push_back(Label(1 + size_));  // For the last boundary, and all above it.
  by_ordinal_.push_back(Label(1));          // For all below the first, whose distance wraps round.
}

void BoundarySearch::Index(const Block& block, uint32_t* out) const {
  if (size_ == 0) {
    std::fill_n(out, block.size(), Label(1));
  } else if (!by_ordinal_.empty()) {
    LookUp(block.ordinals(), out);
  } else {
    Search(block, out);
  }
  block.FillNulls(Label(0), out);
}

void BoundarySearch::LookUp(std::span<const uint64_t> ordinals, uint32_t* out) const {
  const uint64_t least = ordinals_.front();
  Vectorized([=, range = ordinals_.back() - least, labels = by_ordinal_.data()] {
    uint64_t entries[kBlockRows];
    for (size_t i = 0; i < ordinals.size(); ++i) {
      const uint64_t distance = ordinals[i] - least;
      entries[i] = (distance > range ? range : distance) + (ordinals[i] < least);
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < ordinals.size(); ++i) out[i] = labels[entries[i]];
  });
}

void BoundarySearch::Search(const Block& block, uint32_t* out) const {
  if (strings_) {
    strings_->UpperBounds(block.bytes(), out);
  } else {
    words_.UpperBounds(block.ordinals(), out);
  }
  const size_t size = block.size();
  if (labels_.empty()) {
    Vectorized([=] {
      for (size_t i = 0; i < size; ++i) ++out[i];
    });
  } else {
    const uint32_t* const by_bound = &labels_[1];
#pragma GCC unroll 4
    for (size_t i = 0; i < size; ++i) out[i] = by_bound[out[i]];
  }
}

void IndexColumn(const BoundarySearch& search, const ColumnView& column, Block& block,
                 uint32_t* indexes) {
  constexpr size_t kMaxEntries = 4096;
  const std::optional<DictionaryParts> parts = SplitDictionary(column);
  if (parts && parts->entries.size() <= std::min(kMaxEntries, column.size() / 2)) {
    uint32_t by_entry[kMaxEntries];
    IndexColumn(search, parts->entries, block, by_entry);
    return LookUpCodes(parts->codes, {by_entry, parts->entries.size()}, 0, block, indexes);
  }
  ForEachBlock(column, [&](size_t begin, const ColumnView& rows) {
    block.Read(rows);
    search.Index(block, indexes + begin);
  });
}

void LookUpCodes(const ColumnView& codes, std::span<const uint32_t> by_entry, uint32_t if_null,
                 Block& block, uint32_t* out) {
  ForEachBlock(codes, [&](size_t begin, const ColumnView& rows) {
    block.Read(rows);
    const std::span<const uint64_t> entries = block.ordinals();
    uint32_t* const results = out + begin;
    for (size_t i = 0; i < entries.size(); ++i) {
      results[i] = entries[i] < by_entry.size() ? by_entry[entries[i]] : if_null;
    }
    block.FillNulls(if_null, results);
  });
}

}  // namespace lakecurve::internal
