// Turns LayoutOptions into cuts, the same way in memory and out of core.

#ifndef LAKECURVE_SRC_LAYOUT_CUT_PLAN_H_
#define LAKECURVE_SRC_LAYOUT_CUT_PLAN_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "lakecurve/key/spec.h"
#include "lakecurve/layout/layout.h"
#include "layout/partition.h"
#include "layout/ranges.h"

namespace lakecurve::internal {

inline constexpr uint32_t kMaxParts = 1 << 24;  // Files, or row groups in a file.

// Options that are checked, with the defaults of an order filled in.
class CutPlan {
 public:
  static absl::StatusOr<CutPlan> ForSpec(const KeySpec& spec, const LayoutOptions& options);
  static absl::StatusOr<CutPlan> ForBareKeys(size_t column_count, const LayoutOptions& options);

  double tolerance() const { return tolerance_; }

  // How many ranges give the cuts enough choice.
  size_t RangeCount(uint64_t table_rows) const;

  // Sets the counts and tolerance of a tree whose leaves will meet this plan.
  void ShapeTiles(uint64_t table_rows, size_t sample_rows, TileOptions& tiles) const;

  // Range r holds the rows [starts[r], starts[r + 1]). With `byte_starts`, laid out likewise, files
  // are even in bytes. See PartitionOptions for `whole_ranges`.
  CutPositions Cut(const Ranges& ranges, std::span<const uint64_t> starts,
                   std::span<const uint64_t> byte_starts, bool whole_ranges) const;

 private:
  CutPlan() = default;

  uint64_t FileCount(uint64_t table_rows) const;
  uint64_t RowGroupCount(uint64_t file_rows) const;

  LayoutOptions options_;
  double tolerance_ = 0;
  std::vector<double> weights_;
  bool counts_size_ = false;
  uint32_t tile_row_groups_ = 0;  // In each of a tile key's files; 0 for other keys.
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_LAYOUT_CUT_PLAN_H_
