#include "parquet/workspace.h"

#include <algorithm>
#include <vector>

#include "base/equal_parts.h"
#include "base/status.h"
#include "parquet/run/allocator.h"

namespace lakecurve::internal {

RewriteWorkspace::RewriteWorkspace(const RewritePlan& plan, const RewriteTask& task, Job& job)
    : plan_(plan),
      task_(task),
      job_(job),
      budget_(task.memory_bytes, job.threads()),
      spill_directory_(SpillDirectory(plan.options.resources, task.destination)),
      store_(std::in_place, 0, spill_directory_) {}

absl::StatusOr<KeySample> RewriteWorkspace::Sample(size_t max_rows) {
  // The sample decides what is written, so its size cannot follow the budget. Only keys of about
  // 200 bytes or more meet this limit.
  constexpr uint64_t kBaseBytes = 12 << 20;
  constexpr uint64_t kBytesPerRow = 64;
  ResetStore(0);
  absl::StatusOr<KeySample> sample =
      SampleKeys(MakePass(ShareFor(1)), task_.source,
                 {max_rows, plan_.options.seed, kBaseBytes + max_rows * kBytesPerRow});
  if (sample.ok()) LAKECURVE_RETURN_IF_ERROR(CheckBudget());
  return sample;
}

absl::Status RewriteWorkspace::Distribute(const Edges* edges, uint64_t row_count, uint64_t bytes) {
  size_t bucket_count = 1;
  if (edges != nullptr) {
    key_ = edges->key();
    bucket_count = budget_.BucketCount(SortBytes({.row_count = row_count, .bytes = bytes}, &*key_),
                                       row_count, plan_.format.schema().leaf_count());
  }
  const ReadShare share = ShareFor(bucket_count);
  ResetStore(share.StoreBytes(peaks_.row_bytes));
  if (bytes > task_.memory_bytes / 4) ReleaseFreedMemory();
  Pass pass = MakePass(share);
  pass.goes_on = [&]() -> absl::StatusOr<bool> {
    if (peaks_.row_bytes > share.batch_bytes) {
      LAKECURVE_RETURN_IF_ERROR(store_->Shrink(share.StoreBytes(peaks_.row_bytes)));
    }
    return has_enough();
  };
  LAKECURVE_ASSIGN_OR_RETURN(
      rows_, edges != nullptr ? DistributeByKey(pass, task_.source, *edges, bucket_count, *store_)
                              : DistributeInOrder(pass, task_.source, *store_));
  LAKECURVE_RETURN_IF_ERROR(CheckBudget());
  if (rows_.profile.bytes() > task_.memory_bytes / 4.0) ReleaseFreedMemory();
  if (edges == nullptr) return absl::OkStatus();
  return SplitLargeBuckets(MakePass(share), *key_, budget_.max_bucket_bytes(), *store_,
                           rows_.buckets);
}

BucketedTable RewriteWorkspace::table() const {
  return {plan_.format.schema(), plan_.key_fields, key_ ? &*key_ : nullptr, *store_, rows_.buckets};
}

absl::StatusOr<WritePass> RewriteWorkspace::PlanWriting(const FileFormat& format,
                                                        std::span<const RowRun> runs,
                                                        size_t file_count, uint64_t file_rows) {
  uint64_t most_rows = 0;
  for (const RowRun& run : runs) most_rows = std::max(most_rows, run.end - run.begin);
  WriteCosts costs =
      format.Costs(most_rows, std::min(MostBytesIn(runs), most_rows * peaks_.row_bytes), file_rows);
  costs.row_bytes = peaks_.row_bytes;
  for (const Bucket& bucket : rows_.buckets) {
    costs.bucket_bytes = std::max(costs.bucket_bytes, SortBytes(bucket, table().key));
  }
  const WriteShare share = budget_.ForWriting(file_count, costs);
  LAKECURVE_RETURN_IF_ERROR(store_->Shrink(share.store_bytes));
  if (store_->spilled_bytes() > 0) ReleaseFreedMemory();
  format_ = share.is_by_column ? format.ByColumn(spill_directory_) : format;
  return WritePass{*format_, table(), share.lanes, share.buckets_at_once, job_};
}

// Of the buckets that any one run reaches into.
uint64_t RewriteWorkspace::MostBytesIn(std::span<const RowRun> runs) const {
  std::vector<uint64_t> row_starts = {0};
  std::vector<uint64_t> byte_starts = {0};
  for (const Bucket& bucket : rows_.buckets) {
    row_starts.push_back(row_starts.back() + bucket.row_count);
    byte_starts.push_back(byte_starts.back() + bucket.bytes);
  }
  uint64_t most = 0;
  for (const RowRun& run : runs) {
    const size_t first = std::ranges::upper_bound(row_starts, run.begin) - row_starts.begin() - 1;
    const size_t end = std::ranges::lower_bound(row_starts, run.end) - row_starts.begin();
    most = std::max(most, byte_starts[end] - byte_starts[first]);
  }
  return most;
}

ReadShare RewriteWorkspace::ShareFor(size_t bucket_count) const {
  return budget_.ForReading(task_.source.split_count(), task_.source.scan_bytes(), bucket_count,
                            plan_.format.schema().leaf_count());
}

Pass RewriteWorkspace::MakePass(const ReadShare& share) {
  return {plan_.format.schema(),
          plan_.key_fields,
          share.lanes,
          {share.batch_bytes, share.page_bytes, spill_directory_, &peaks_},
          job_,
          [this] { return has_enough(); }};
}

uint64_t RewriteWorkspace::needed_bytes() const {
  return NeededBytes(plan_.format.schema().leaf_count(), peaks_.row_bytes, peaks_.page_bytes);
}

// No footer tells the size of the largest row or page, so the figure takes a reading of all rows.
absl::Status RewriteWorkspace::CheckBudget() {
  constexpr uint64_t kMegabyte = 1 << 20;
  if (has_enough()) return absl::OkStatus();
  ResetStore(0);
  const LeafSource& source = task_.whole_source != nullptr ? *task_.whole_source : task_.source;
  Pass pass = MakePass(budget_.ForReading(source.split_count(), source.scan_bytes()));
  pass.goes_on = [] { return true; };
  job_.StartStage("measuring", source.row_count());
  LAKECURVE_RETURN_IF_ERROR(MeasurePeaks(pass, source));
  return Invalid("a memory budget of ", plan_.options.resources.memory_bytes,
                 " bytes cannot hold a page of each column and the largest row, of ",
                 peaks_.row_bytes.load(), " bytes; give it at least ",
                 PartsNeeded(needed_bytes(), kMegabyte), "MB");
}

void RewriteWorkspace::ResetStore(uint64_t memory_bytes) {
  spilled_before_ = spilled_bytes();
  rows_ = {};
  store_.emplace(memory_bytes, spill_directory_);
}

}  // namespace lakecurve::internal
