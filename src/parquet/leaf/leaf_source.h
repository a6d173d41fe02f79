// Rows that can be read as leaves, again and again.

#ifndef LAKECURVE_SRC_PARQUET_LEAF_LEAF_SOURCE_H_
#define LAKECURVE_SRC_PARQUET_LEAF_LEAF_SOURCE_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "parquet/leaf/leaf.h"
#include "parquet/leaf/leaf_reader.h"

namespace lakecurve::internal {

// The largest things that scans have had to hold whole. Threads may share one.
struct ScanPeaks {
  std::atomic<uint64_t> row_bytes = 0;
  std::atomic<uint64_t> page_bytes = 0;  // Of one leaf, as LeafReader::held_bytes counts them.
};

// What one scan may hold. The rows that it gives do not depend on these.
struct ScanLimits {
  // A batch ends once it has this many, and holds at most twice as many and a row.
  size_t batch_bytes = 1 << 20;
  // For the pages of all leaves. Those that do not fit are decoded in turn into a temporary file.
  uint64_t page_bytes = 256 << 20;
  std::string spill_directory;  // Empty for the system's.
  ScanPeaks* peaks = nullptr;   // Raised by the scan, if set.
};

// Collects the rows of a scan and passes them on in batches of bounded size.
class BatchFiller {
 public:
  // `batch` is empty and has a buffer for each leaf that is read. Borrows all three.
  BatchFiller(LeafBatch& batch, const ScanLimits& limits, absl::FunctionRef<absl::Status()> on_full)
      : batch_(batch), limits_(limits), on_full_(on_full) {}

  // Reads rows into each of the batch's leaves from open(i). Errors in the data start with
  // `context`.
  absl::Status Read(uint64_t row_count, absl::FunctionRef<std::unique_ptr<LeafReader>(size_t)> open,
                    std::string_view context);

  const ScanLimits& limits() const { return limits_; }

  // For a source that appends to the batch itself.
  LeafBatch& batch() { return batch_; }
  absl::Status FlushIfFull();

  absl::Status Flush();

 private:
  class Readers;

  size_t ReadAhead(Readers& readers, size_t max_rows);
  size_t CountedBytes() const;
  size_t RowsThatMayFit() const;

  LeafBatch& batch_;
  const ScanLimits& limits_;
  std::vector<LeafBuffer> surplus_;  // Rows that some leaves have read ahead of the batch.
  std::vector<uint64_t> row_bytes_;
  absl::FunctionRef<absl::Status()> on_full_;
};

// Threads may scan at once.
class LeafSource {
 public:
  virtual ~LeafSource() = default;

  virtual size_t split_count() const = 0;

  // The rows in all splits, or 0 if that is not known without reading them.
  virtual uint64_t row_count() const = 0;

  // About how much memory a scan of all leaves takes beside its batch.
  virtual uint64_t scan_bytes() const = 0;

  // Reads the given leaves of a split, which may repeat, always in the same order of rows. Leaves
  // the last rows in `out` unflushed.
  virtual absl::Status Scan(size_t split, std::span<const int> leaves, BatchFiller& out) const = 0;
};

// Reads a split into `batch`, and calls `visit` whenever that is full, with the
// position in the split of its first row.
absl::Status ScanSplit(const LeafSource& source, size_t split, std::span<const int> leaves,
                       const ScanLimits& limits, LeafBatch& batch,
                       absl::FunctionRef<absl::Status(uint64_t first_row)> visit);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_LEAF_LEAF_SOURCE_H_
