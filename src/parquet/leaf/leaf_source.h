// Rows that can be read as leaves, again and again.

#ifndef LAKECURVE_SRC_PARQUET_LEAF_LEAF_SOURCE_H_
#define LAKECURVE_SRC_PARQUET_LEAF_LEAF_SOURCE_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "parquet/leaf/leaf.h"
#include "parquet/leaf/leaf_reader.h"

namespace lakecurve::internal {

// Collects the rows of a scan and passes them on in batches of bounded size.
class BatchFiller {
 public:
  // `batch` is empty and has a buffer for each leaf that is read.
  BatchFiller(LeafBatch& batch, size_t max_bytes, absl::FunctionRef<absl::Status()> on_full)
      : batch_(batch), max_bytes_(max_bytes), on_full_(on_full) {}

  // Reads rows into each of the batch's leaves from open(i). Errors in the data start with
  // `context`.
  absl::Status Read(uint64_t row_count, absl::FunctionRef<std::unique_ptr<LeafReader>(size_t)> open,
                    std::string_view context);

  // For a source that appends to the batch itself.
  LeafBatch& batch() { return batch_; }
  absl::Status FlushIfFull();

  absl::Status Flush();

 private:
  size_t NextStep() const;

  LeafBatch& batch_;
  size_t max_bytes_;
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

// Reads a split into `batch`, and calls `visit` whenever that holds about `max_bytes`, with the
// position in the split of its first row.
absl::Status ScanSplit(const LeafSource& source, size_t split, std::span<const int> leaves,
                       size_t max_bytes, LeafBatch& batch,
                       absl::FunctionRef<absl::Status(uint64_t first_row)> visit);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_LEAF_LEAF_SOURCE_H_
