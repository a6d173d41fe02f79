// Holds a table's rows between being read and being sorted: in memory while that lasts, then in a
// temporary file.

#ifndef LAKECURVE_SRC_PARQUET_SORT_ROW_STORE_H_
#define LAKECURVE_SRC_PARQUET_SORT_ROW_STORE_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "parquet/leaf/leaf.h"
#include "parquet/leaf/leaf_source.h"
#include "parquet/store/local_file.h"

namespace lakecurve::internal {

// Where a piece is: the rows that one batch gave to one bucket, in input order.
struct PieceLocation {
  uint64_t offset = 0;
  uint64_t size = 0;  // 0 for no piece.
};

// Rows that are sorted together. Each piece leads to the one before, so a bucket's size in memory
// does not grow with the table.
struct Bucket {
  PieceLocation last_piece;
  uint64_t row_count = 0;
  uint64_t bytes = 0;
};

// Pieces lie end to end: the first of their bytes in memory, and the rest at their own offsets in a
// sparse file. Threads may add at once, or read at once.
class RowStore {
 public:
  // The rows of a batch, up to `end`, that go to a bucket.
  struct Share {
    Bucket* bucket;
    size_t end;
  };

  RowStore(uint64_t memory_bytes, std::string spill_directory);
  RowStore(const RowStore&) = delete;
  RowStore& operator=(const RowStore&) = delete;
  ~RowStore();

  // Adds runs of `batch` to buckets. `sequence` gives the batch's place in the input.
  absl::Status Add(const LeafBatch& batch, std::span<const Share> shares, uint64_t sequence,
                   Bytes& scratch);

  // A bucket's pieces, in input order.
  absl::StatusOr<std::vector<PieceLocation>> ListPieces(const Bucket& bucket) const;

  // Appends the given leaves of a piece.
  absl::Status Read(const PieceLocation& piece, std::span<const int> leaves, Bytes& scratch,
                    LeafBatch& out) const;

  // Keeps at most `memory_bytes` in memory from now on, and moves the rest to the file. Threads may
  // add meanwhile, but not read.
  absl::Status Shrink(uint64_t memory_bytes);

  uint64_t resident_bytes() const { return resident_bytes_; }
  uint64_t spilled_bytes() const { return size_ - resident_bytes_; }

 private:
  absl::Status OpenFile();
  absl::Status Copy(uint64_t offset, std::span<char> out) const;

  std::shared_mutex mapping_mutex_;           // Shrink waits for those who write to memory_.
  std::mutex mutex_;                          // Guards allocation, and the buckets being added to.
  std::span<char> memory_;                    // Takes memory only as far as it is written.
  std::atomic<uint64_t> resident_bytes_ = 0;  // It grows while a bucket is read to be split.
  uint64_t size_ = 0;
  const std::string spill_directory_;
  std::optional<LocalFile> file_;
};

// One bucket as a source, so that it can be distributed again.
class BucketSource final : public LeafSource {
 public:
  BucketSource(const RowStore& store, const Bucket& bucket, std::vector<PieceLocation> pieces)
      : store_(store), row_count_(bucket.row_count), pieces_(std::move(pieces)) {}

  size_t split_count() const override;
  uint64_t row_count() const override { return row_count_; }
  uint64_t scan_bytes() const override { return 0; }
  absl::Status Scan(size_t split, std::span<const int> leaves, BatchFiller& out) const override;

 private:
  const RowStore& store_;
  uint64_t row_count_;
  std::vector<PieceLocation> pieces_;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_SORT_ROW_STORE_H_
