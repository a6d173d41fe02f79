#include "key/axes.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "key/check_spec.h"
#include "rank/boundary_search.h"

namespace lakecurve::internal {
namespace {

constexpr size_t kMinRowsByEntry = 16;

// Enough that a billion cells, or for one column every file, has its own key. More only slows the
// search: ties are broken by the real values anyway.
uint32_t DefaultBoundaries(size_t column_count) {
  constexpr uint32_t kByColumnCount[] = {65535, 16383, 4095, 1023};
  return kByColumnCount[std::min(column_count, std::size(kByColumnCount)) - 1];
}

absl::Status FillDefaults(KeySpec& spec) {
  const int max_bits = spec.scale == Scale::kRank ? 32 : 64;
  if (spec.bits == 0) spec.bits = std::min(max_bits, 64 / static_cast<int>(spec.columns.size()));
  if (spec.bits > max_bits) {
    return Invalid("the rank scale has at most 32 bits a column, not ", spec.bits);
  }
  if (spec.max_boundaries == 0) spec.max_boundaries = DefaultBoundaries(spec.columns.size());
  return absl::OkStatus();
}

}  // namespace

template <typename MakeAxis>
absl::StatusOr<Axes> Axes::Make(KeySpec& spec, MakeAxis make_axis) {
  LAKECURVE_RETURN_IF_ERROR(FillDefaults(spec));
  Axes axes;
  axes.bits_ = spec.bits;
  axes.scale_ = spec.scale;
  axes.columns_ = spec.columns;
  const double max_weight = std::ranges::max(spec.columns, {}, &KeyColumn::weight).weight;
  for (size_t c = 0; c < spec.columns.size(); ++c) {
    const KeyColumn& column = spec.columns[c];
    AxisShape shape{.type = column.type, .bits = spec.bits, .column = c};
    if (spec.order == Order::kLearned) {
      shape.pattern = spec.pattern;
    } else {
      shape.share = static_cast<uint64_t>(column.weight / max_weight * 0x1p32);
    }
    AxisOr axis = spec.scale == Scale::kRaw ? MakeRawAxis(shape) : make_axis(c, shape);
    if (!axis.ok()) return InColumn(column, axis.status());
    axes.axes_.push_back(*std::move(axis));
  }
  return axes;
}

absl::StatusOr<Axes> Axes::Fit(KeySpec& spec, Batch sample, std::pmr::memory_resource* memory) {
  return Make(spec, [&](size_t c, AxisShape shape) {
    return spec.scale == Scale::kRank ? FitRankAxis(shape, sample[c], spec.max_boundaries, memory)
                                      : FitRangeAxis(shape, sample[c]);
  });
}

absl::StatusOr<Axes> Axes::Read(KeySpec& spec, ByteReader& in) {
  return Make(spec, [&](size_t, AxisShape shape) {
    return spec.scale == Scale::kRank ? ReadRankAxis(shape, in) : ReadRangeAxis(shape, in);
  });
}

void Axes::Write(ByteWriter& out) const {
  for (const auto& axis : axes_) axis->Write(out);
}

// Maps each dictionary's entries, and after them a null, if they are far fewer than the rows.
void Axes::Prepare(Batch batch, Workspace& work) const {
  std::ranges::fill(work.entry_ends, 0);
  // An unused entry must not fail a raw axis.
  if (scale_ == Scale::kRaw || bits_ > 32 || batch[0].size() < kMinRowsByEntry) return;
  for (size_t c = 0; c < size(); ++c) {
    const std::span<uint32_t> room = std::span(work.by_entry).subspan(work.entry_ends[c]);
    work.entry_ends[c + 1] = work.entry_ends[c];
    const std::optional<DictionaryParts> parts = SplitDictionary(batch[c]);
    if (!parts || parts->entries.size() >= std::min(room.size(), batch[c].size() / 2)) continue;
    const size_t entry_count = parts->entries.size();
    const auto map = [&](size_t begin, const ColumnView& rows) {
      work.block.Read(rows);
      axes_[c]->Map(work.block, &room[begin]).IgnoreError();  // Only a raw axis can fail.
    };
    ForEachBlock(parts->entries, map);
    map(entry_count, ColumnView::Nulls(batch[c].type(), 1));
    work.entry_ends[c + 1] += entry_count + 1;
  }
}

absl::Status Axes::Map(Batch rows, Workspace& work) const {
  for (size_t c = 0; c < size(); ++c) {
    const std::span<const uint32_t> by_entry(work.by_entry + work.entry_ends[c],
                                             work.by_entry + work.entry_ends[c + 1]);
    if (!by_entry.empty()) {
      LookUpCodes(SplitDictionary(rows[c])->codes, by_entry, by_entry.back(), work.block,
                  work.coordinates.narrow[c]);
      continue;
    }
    work.block.Read(rows[c]);
    const absl::Status status = bits_ <= 32 ? axes_[c]->Map(work.block, work.coordinates.narrow[c])
                                            : axes_[c]->Map(work.block, work.coordinates.wide[c]);
    if (!status.ok()) return InColumn(columns_[c], status);
  }
  return absl::OkStatus();
}

}  // namespace lakecurve::internal
