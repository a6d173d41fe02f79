// Cuts sorted rows into files of a target size on disk, which is known only once they are encoded.

#ifndef LAKECURVE_SRC_PARQUET_WRITE_SIZING_H_
#define LAKECURVE_SRC_PARQUET_WRITE_SIZING_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "lakecurve/layout/cuts.h"
#include "lakecurve/layout/layout.h"
#include "parquet/sort/profile.h"

namespace lakecurve::internal {

class SizeTarget {
 public:
  // Files may stray by 15%, or by a little more than `tolerance` if that is larger.
  SizeTarget(uint64_t file_bytes, std::optional<double> tolerance);

  // FileCountFor the target, up to CutOptions::kMaxFileCount.
  uint32_t FileCount(double total_bytes, uint64_t row_count) const;

  // How far files may stray from equal and still meet the target, leaving room for a wrong
  // estimate.
  double Slack(double total_bytes, uint32_t file_count) const;

  // Whether files cut at `ends` meet the target, or come as near as any count of files can.
  bool IsMet(const ByteProfile& sizes, std::span<const uint64_t> ends) const;

  // Runs of files that hold all those that miss the target, each as short as lets it be cut again
  // into as many that meet it. Nothing if they would be most of the files.
  struct Window {
    size_t first_file;
    size_t end_file;
  };
  std::optional<std::vector<Window>> WindowsToMend(const ByteProfile& sizes,
                                                   std::span<const uint64_t> ends) const;

 private:
  double Miss(double bytes) const;

  double file_bytes_;
  double band_;
};

// Where rows may be cut.
struct CutCandidates {
  const Edges* edges;  // Null for rows that have no key.
  std::span<const uint64_t> range_counts;
  uint64_t row_count;
};

// Files of equal row counts, within the tolerance.
absl::StatusOr<CutPositions> CutByRows(const CutCandidates& candidates,
                                       const LayoutOptions& options);

// The same if that meets the target by the estimate `sizes`; otherwise files of equal bytes. Sets
// the file count of `options` itself, and may lower its tolerance.
absl::StatusOr<CutPositions> CutBySize(const CutCandidates& candidates, LayoutOptions options,
                                       const SizeTarget& target, const ByteProfile& sizes);

// Moves only the cuts inside `windows`, so that the other files need not be written again.
absl::StatusOr<CutPositions> MendCuts(const CutCandidates& candidates, LayoutOptions options,
                                      const SizeTarget& target, const ByteProfile& sizes,
                                      const CutPositions& cuts,
                                      std::span<const SizeTarget::Window> windows);

// Sorted rows compress unlike the input, so a few runs of them are encoded as a trial.
struct Trials {
  // Each has as many rows as a row group, unless that would be too much work.
  static Trials Spread(uint64_t table_rows, uint64_t row_group_rows, uint64_t least_rows);

  // The sizes on disk of all rows, given their `profile` in memory and the size of each trial.
  ByteProfile Extrapolate(const ByteProfile& profile, std::span<const uint64_t> sizes) const;

  std::vector<uint64_t> begins;
  uint64_t row_count = 0;  // Of each.
};

// Splits the row groups that hold more than `max_bytes` by `profile`.
void LimitRowGroupBytes(const ByteProfile& profile, double max_bytes, CutPositions& cuts);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_WRITE_SIZING_H_
