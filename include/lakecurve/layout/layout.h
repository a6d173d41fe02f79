// Sorts a table that fits in memory and cuts it into files and row groups. For larger tables, and
// tables spread over workers, see cuts.h.
//
// Rows are ordered by key, then by the real values of the key columns, then by row. So a coarse key
// still gives disjoint files, and any number of equal rows can be split.

#ifndef LAKECURVE_LAYOUT_LAYOUT_H_
#define LAKECURVE_LAYOUT_LAYOUT_H_

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "lakecurve/base/export.h"
#include "lakecurve/column/view.h"
#include "lakecurve/key/key.h"
#include "lakecurve/key/spec.h"

namespace lakecurve {

struct LayoutOptions {
  // 1 to 2^24. No file is empty, so a table with fewer rows gets one file a row.
  uint32_t file_count = 1;

  // A file gets this many row groups of similar size, or as many more as it takes to keep each
  // within max_row_group_rows (0 for no limit).
  uint32_t row_groups_per_file = 1;
  uint64_t max_row_group_rows = 0;

  // How far a file's row count may stray from equal, from 0 to 0.9, so that it can end where the
  // files' min/max boxes come out smallest. With 0, row counts differ by at most one. Unset, it is
  // the order's DefaultSizeTolerance, or 0 for bare keys.
  std::optional<double> size_tolerance;
};

// How a user asks for each partition of a table to be cut. Whoever knows the table's size, as the
// rewrite engine and the simulator do, turns it into LayoutOptions.
struct LAKECURVE_EXPORT CutOptions {
  static constexpr uint32_t kMaxFileCount = 1 << 20;
  static constexpr uint64_t kDefaultFileBytes = uint64_t{1} << 30;

  // Fails on a value out of range, or on both a count and a size.
  absl::Status Validate() const;

  // What a rewrite aims at, unless there is a `file_count`.
  uint64_t target_file_bytes() const { return file_bytes > 0 ? file_bytes : kDefaultFileBytes; }

  // The number of files, or their size on disk. 0 for unset.
  uint32_t file_count = 0;
  uint64_t file_bytes = 0;
  std::optional<double> size_tolerance;  // As in LayoutOptions.
  uint64_t row_group_rows = 0;           // At most. 0 for DefaultRowGroupRows.
};

// 0.1 for the hilbert, zorder and tiles orders, 0.15 for the learned order, and 0 for the others.
LAKECURVE_EXPORT double DefaultSizeTolerance(Order order);

// The count that brings equal files nearest to `target_file_bytes`, so that none is a sliver. At
// least 1, and at most one a row or 2^24. REQUIRES: total_bytes >= 0 and target_file_bytes > 0.
LAKECURVE_EXPORT uint32_t FileCountFor(double total_bytes, double target_file_bytes,
                                       uint64_t row_count);

// The most rows that a row group gets when nobody says: 2^20, or fewer so that a small table still
// has 32 row groups to skip among, or as many as it has 8,192 rows for.
LAKECURVE_EXPORT uint64_t DefaultRowGroupRows(uint64_t row_count, uint32_t file_count);

// Where files and row groups end, as ascending positions among the sorted rows. Every file end is
// a row-group end, and the last is the row count. With no rows both are empty. A later release may
// choose better positions.
struct CutPositions {
  std::vector<uint64_t> file_ends;
  std::vector<uint64_t> row_group_ends;
};

// The row numbers in sorted order, and the positions among them at which parts end.
struct Layout {
  // The rows of one file, for ColumnView::Select. REQUIRES: file < file_ends.size().
  std::span<const uint32_t> FileRows(size_t file) const {
    const uint64_t begin = file == 0 ? 0 : file_ends[file - 1];
    return std::span(permutation).subspan(begin, file_ends[file] - begin);
  }

  std::pmr::vector<uint32_t> permutation;
  std::vector<uint64_t> file_ends;
  std::vector<uint64_t> row_group_ends;
};

// In all of these, `batch` holds the key columns and has fewer than 2^32 rows.

// Fits `spec`, of any order, to the table; then sorts and cuts it.
//
//   absl::StatusOr<Layout> layout = LayOut({.columns = {{"x"}, {"y"}}}, batch, {.file_count = 64});
LAKECURVE_EXPORT absl::StatusOr<Layout> LayOut(
    const KeySpec& spec, Batch batch, const LayoutOptions& options,
    std::pmr::memory_resource* memory = std::pmr::get_default_resource());

// Sorts and cuts by a fitted key of any width, heeding its weights and tiles.
LAKECURVE_EXPORT absl::StatusOr<Layout> SortAndCut(
    const Key& key, Batch batch, const LayoutOptions& options,
    std::pmr::memory_resource* memory = std::pmr::get_default_resource());

// The same by bare keys, one a row. With no columns in `batch`, ties keep their order and cuts are
// equal.
LAKECURVE_EXPORT absl::StatusOr<Layout> SortAndCut(
    std::span<const uint64_t> keys, Batch batch, const LayoutOptions& options,
    std::pmr::memory_resource* memory = std::pmr::get_default_resource());

// The permutation alone. `row_ids`, if given, has one id a row and breaks the last ties in place of
// the rows' order in `batch`.
LAKECURVE_EXPORT absl::StatusOr<std::pmr::vector<uint32_t>> SortRows(
    const Key& key, Batch batch, std::span<const uint64_t> row_ids = {},
    std::pmr::memory_resource* memory = std::pmr::get_default_resource());

// How many rows to sample for FitKey and Edges::FromSample: at least 100,000, and a few hundred a
// file, or for tiles a few thousand. Fewer work, but place the cuts less well.
LAKECURVE_EXPORT size_t SampleRowsFor(Order order, const LayoutOptions& options);

// Key::Fit for a table of `table_rows` rows that is to be cut by `options`, from which it derives
// spec.tiles.
LAKECURVE_EXPORT absl::StatusOr<Key> FitKey(
    KeySpec spec, Batch sample, uint64_t table_rows, const LayoutOptions& options,
    std::pmr::memory_resource* memory = std::pmr::get_default_resource());

}  // namespace lakecurve

#endif  // LAKECURVE_LAYOUT_LAYOUT_H_
