#include "lakecurve/layout/layout.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/equal_parts.h"
#include "base/status.h"
#include "column/block.h"
#include "layout/cut_plan.h"
#include "layout/ranges.h"
#include "layout/sorted_rows.h"
#include "rank/thin.h"

namespace lakecurve {
namespace {

using internal::CutPlan;
using internal::SortedRows;

// Small tables can afford a finer choice than the plan asks for.
constexpr size_t kMinRanges = 2048;

Layout CutSorted(SortedRows rows, const CutPlan& plan, std::pmr::memory_resource* memory) {
  std::vector<uint64_t> starts = {0, rows.size()};
  internal::Ranges ranges;
  if (plan.tolerance() > 0) {
    starts = ProposeRangeStarts(rows, std::max(kMinRanges, plan.RangeCount(rows.size())));
    ranges = MeasureRanges(rows, starts, memory);
  }
  CutPositions cuts = plan.Cut(ranges, starts, {}, /*whole_ranges=*/false);
  return {std::move(rows).TakePermutation(), std::move(cuts.file_ends),
          std::move(cuts.row_group_ends)};
}

}  // namespace

uint32_t FileCountFor(double total_bytes, double target_file_bytes, uint64_t row_count) {
  const auto miss = [&](double count) {
    return std::abs(total_bytes / count / target_file_bytes - 1);
  };
  const double fewer = std::max(std::floor(total_bytes / target_file_bytes), 1.0);
  const double nearest = miss(fewer + 1) < miss(fewer) ? fewer + 1 : fewer;
  return static_cast<uint32_t>(
      std::min<double>(nearest, std::clamp<uint64_t>(row_count, 1, internal::kMaxParts)));
}

uint64_t DefaultRowGroupRows(uint64_t row_count, uint32_t file_count) {
  constexpr uint64_t kMostRows = 1 << 20;
  constexpr uint64_t kFewestRows = 1 << 13;  // Below this, dictionaries and footers cost too much.
  constexpr uint64_t kEnoughRowGroups = 32;
  const uint64_t files = std::max(file_count, 1U);
  const uint64_t groups_per_file =
      std::min(internal::PartsNeeded(kEnoughRowGroups, files), row_count / files / kFewestRows);
  if (groups_per_file <= 1) return kMostRows;
  return std::min(internal::PartsNeeded(row_count, files * groups_per_file), kMostRows);
}

absl::StatusOr<Layout> LayOut(const KeySpec& spec, Batch batch, const LayoutOptions& options,
                              std::pmr::memory_resource* memory) {
  LAKECURVE_ASSIGN_OR_RETURN(const size_t row_count, internal::SortableRowCount(batch));
  LAKECURVE_ASSIGN_OR_RETURN(const Key key, FitKey(spec, batch, row_count, options, memory));
  return SortAndCut(key, batch, options, memory);
}

absl::StatusOr<Layout> SortAndCut(const Key& key, Batch batch, const LayoutOptions& options,
                                  std::pmr::memory_resource* memory) {
  LAKECURVE_ASSIGN_OR_RETURN(const CutPlan plan, CutPlan::ForSpec(key.spec(), options));
  LAKECURVE_ASSIGN_OR_RETURN(SortedRows rows, SortedRows::ByKey(key, batch, {}, memory));
  return CutSorted(std::move(rows), plan, memory);
}

absl::StatusOr<Layout> SortAndCut(std::span<const uint64_t> keys, Batch batch,
                                  const LayoutOptions& options, std::pmr::memory_resource* memory) {
  LAKECURVE_ASSIGN_OR_RETURN(const CutPlan plan, CutPlan::ForBareKeys(batch.size(), options));
  LAKECURVE_ASSIGN_OR_RETURN(SortedRows rows, SortedRows::ByBareKeys(keys, batch, memory));
  return CutSorted(std::move(rows), plan, memory);
}

absl::StatusOr<std::pmr::vector<uint32_t>> SortRows(const Key& key, Batch batch,
                                                    std::span<const uint64_t> row_ids,
                                                    std::pmr::memory_resource* memory) {
  LAKECURVE_ASSIGN_OR_RETURN(SortedRows rows, SortedRows::ByKey(key, batch, row_ids, memory));
  return std::move(rows).TakePermutation();
}

size_t SampleRowsFor(Order order, const LayoutOptions& options) {
  // A tile's size is off by about 1 / sqrt(its sampled rows), and has to land within the tolerance.
  // A curve needs only enough rows to measure each range.
  const uint64_t files = options.file_count;
  if (order == Order::kTiles) return std::clamp<uint64_t>(3000 * files, 500'000, 1 << 25);
  return std::clamp<uint64_t>(400 * files, 100'000, 1 << 24);
}

absl::StatusOr<Key> FitKey(KeySpec spec, Batch sample, uint64_t table_rows,
                           const LayoutOptions& options, std::pmr::memory_resource* memory) {
  LAKECURVE_ASSIGN_OR_RETURN(const CutPlan plan, CutPlan::ForSpec(spec, options));
  if (spec.order != Order::kTiles) return Key::Fit(spec, sample, memory);

  // Other orders thin a sample themselves. Tiles use every row that they are given, and fit a whole
  // table exactly, which is worth up to twice the work.
  LAKECURVE_ASSIGN_OR_RETURN(size_t sample_rows, internal::RowCount(sample));
  table_rows = std::max<uint64_t>(table_rows, sample_rows);
  std::vector<Column> thinned;
  if (const size_t enough = SampleRowsFor(spec.order, options); sample_rows > 2 * enough) {
    for (const ColumnView& column : sample) {
      LAKECURVE_RETURN_IF_ERROR(column.type().Validate());
      thinned.push_back(internal::Thin(column, enough, memory).value_or(Column()));
    }
    sample_rows = enough;
  }
  plan.ShapeTiles(table_rows, sample_rows, spec.tiles);
  return Key::Fit(spec, thinned.empty() ? sample : Batch(ViewsOf(thinned)), memory);
}

}  // namespace lakecurve
