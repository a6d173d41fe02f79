// Where the rows of one rewrite are kept, and how much of the budget each pass over them gets.

#ifndef LAKECURVE_SRC_PARQUET_WORKSPACE_H_
#define LAKECURVE_SRC_PARQUET_WORKSPACE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "parquet/engine.h"
#include "parquet/run/budget.h"
#include "parquet/sort/distribute.h"
#include "parquet/write/output_files.h"

namespace lakecurve::internal {

// Sorted rows that are encoded as one row group.
struct RowRun {
  uint64_t begin;
  uint64_t end;
};

// Borrows all that it is given. Its passes fail, with the figure that would do, as soon as they
// meet something that the budget cannot hold. Nothing has been written by then.
class RewriteWorkspace {
 public:
  RewriteWorkspace(const RewritePlan& plan, const RewriteTask& task, Job& job);

  // Drops the stored rows.
  absl::StatusOr<KeySample> Sample(size_t max_rows);

  // Stores all rows, in buckets by `edges` or else in input order. They are known to take at least
  // `bytes`, and are `row_count` in number if there are edges.
  absl::Status Distribute(const Edges* edges, uint64_t row_count, uint64_t bytes);

  const Distribution& rows() const { return rows_; }
  BucketedTable table() const;

  // For writing `runs` as so many files of at most `file_rows`. Spills rows if that makes room. The
  // pass lasts until the next call.
  absl::StatusOr<WritePass> PlanWriting(const FileFormat& format, std::span<const RowRun> runs,
                                        size_t file_count, uint64_t file_rows);

  // So far, by all distributions.
  uint64_t spilled_bytes() const { return spilled_before_ + store_->spilled_bytes(); }

 private:
  ReadShare ShareFor(size_t bucket_count) const;
  Pass MakePass(const ReadShare& share);
  uint64_t needed_bytes() const;
  bool has_enough() const { return needed_bytes() <= plan_.options.resources.memory_bytes; }
  absl::Status CheckBudget();
  void ResetStore(uint64_t memory_bytes);
  uint64_t MostBytesIn(std::span<const RowRun> runs) const;

  const RewritePlan& plan_;
  const RewriteTask& task_;
  Job& job_;
  const Budget budget_;
  const std::string spill_directory_;
  ScanPeaks peaks_;
  std::optional<Key> key_;
  std::optional<RowStore> store_;
  Distribution rows_;
  uint64_t spilled_before_ = 0;
  std::optional<FileFormat> format_;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_WORKSPACE_H_
