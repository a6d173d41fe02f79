#include "parquet/write/row_group.h"

#include <algorithm>
#include <deque>
#include <vector>

#include "base/status.h"
#include "parquet/file_writer.h"
#include "parquet/leaf/spool.h"
#include "parquet/run/allocator.h"

namespace lakecurve::internal {
namespace {

namespace pq = ::parquet;

absl::Status CheckNans(std::span<const LeafWriter> leaves) {
  if (std::ranges::none_of(leaves, &LeafWriter::has_unexpected_nan)) return absl::OkStatus();
  return absl::AbortedError("the file must be started again");
}

// Visits the task's rows as they are sorted, and counts them as done.
absl::Status ForEachSorted(
    const RowGroupTask& task,
    absl::FunctionRef<absl::Status(std::span<const OrderedRows>, bool is_last)> visit) {
  for (uint64_t begin = task.begin; begin < task.end;) {
    LAKECURVE_ASSIGN_OR_RETURN(const std::vector<OrderedRows> runs,
                               task.rows.Read(begin, task.end, task.horizon));
    uint64_t count = 0;
    for (const OrderedRows& run : runs) count += run.order.size();
    begin += count;
    LAKECURVE_RETURN_IF_ERROR(visit(runs, begin == task.end));
    LAKECURVE_RETURN_IF_ERROR(task.job.Advance(count));
  }
  return absl::OkStatus();
}

void AppendToSpools(const OrderedRows& run, std::deque<LeafSpool>& spools) {
  constexpr size_t kMaxRows = 8 * LeafWriter::kStepRows;
  LeafBuffer gathered;
  Bytes scratch;
  for (size_t leaf = 0; leaf < spools.size(); ++leaf) {
    const LeafBuffer& rows = run.batch->leaves[leaf];
    for (std::span<const uint32_t> order = run.order; !order.empty();
         order = order.subspan(gathered.size())) {
      const size_t count = RowsToFill(rows.rows(), order.first(std::min(order.size(), kMaxRows)),
                                      LeafWriter::kStepBytes);
      gathered.Reset(rows.width());
      gathered.Gather(rows, order.first(count));
      spools[leaf].Append(gathered.rows(), scratch);
    }
  }
}

}  // namespace

absl::Status WriteBuffered(const RowGroupTask& task, pq::ParquetFileWriter& file) {
  pq::RowGroupWriter& row_group = *file.AppendBufferedRowGroup();
  for (int leaf = 0; leaf < row_group.num_columns(); ++leaf) {
    LAKECURVE_RETURN_IF_ERROR(task.start_chunk(leaf, *row_group.column(leaf)));
  }
  LAKECURVE_RETURN_IF_ERROR(
      ForEachSorted(task, [&](std::span<const OrderedRows> runs, bool is_last) {
        LAKECURVE_RETURN_IF_ERROR(task.job.ForEach(task.leaves.size(), [&](size_t leaf) {
          pq::ColumnWriter& chunk = *row_group.column(static_cast<int>(leaf));
          for (const OrderedRows& run : runs) {
            LAKECURVE_RETURN_IF_ERROR(
                task.leaves[leaf].Append(run.batch->leaves[leaf], run.order, chunk));
          }
          return is_last ? task.leaves[leaf].Finish(chunk) : absl::OkStatus();
        }));
        return CheckNans(task.leaves);
      }));
  row_group.Close();
  // A column passes from thread to thread, and leaves freed buffers with each.
  constexpr int64_t kWorthReleasingBytes = 16 << 20;
  if (task.job.threads() > 2 && row_group.total_bytes_written() > kWorthReleasingBytes) {
    ReleaseFreedMemory();
  }
  return absl::OkStatus();
}

absl::Status WriteByColumn(const RowGroupTask& task, const std::string& spill_directory,
                           pq::ParquetFileWriter& file) {
  SpoolFile spool_file(spill_directory);
  std::deque<LeafSpool> spools;
  while (spools.size() < task.leaves.size()) spools.emplace_back(spool_file);
  LAKECURVE_RETURN_IF_ERROR(ForEachSorted(task, [&](std::span<const OrderedRows> runs, bool) {
    for (const OrderedRows& run : runs) AppendToSpools(run, spools);
    return absl::OkStatus();
  }));
  pq::RowGroupWriter& row_group = *file.AppendRowGroup();
  for (int leaf = 0; leaf < std::ssize(spools); ++leaf) {
    pq::ColumnWriter& chunk = *row_group.NextColumn();
    LAKECURVE_RETURN_IF_ERROR(task.start_chunk(leaf, chunk));
    LAKECURVE_RETURN_IF_ERROR(
        task.leaves[leaf].AppendAll(spools[leaf], task.end - task.begin, chunk));
    LAKECURVE_RETURN_IF_ERROR(task.leaves[leaf].Finish(chunk));
    LAKECURVE_RETURN_IF_ERROR(task.job.Advance(0));
  }
  row_group.Close();
  return CheckNans(task.leaves);
}

}  // namespace lakecurve::internal
