// Holds a table's rows between being read and being sorted: in memory while that lasts, then in a
// temporary file.

#ifndef LAKECURVE_SRC_PARQUET_SORT_ROW_STORE_H_
#define LAKECURVE_SRC_PARQUET_SORT_ROW_STORE_H_

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "parquet/leaf/leaf.h"
#include "parquet/leaf/leaf_source.h"

namespace lakecurve::internal {

// Where a piece is: the rows that one batch gave to one bucket, in input order.
struct PieceLocation {
  const char* memory = nullptr;  // Null if it is in the file.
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

// Threads may share one.
class RowStore {
 public:
  // The rows of a batch, up to `end`, that go to a bucket.
  struct Share {
    Bucket* bucket;
    size_t end;
  };

  RowStore(uint64_t memory_bytes, std::string spill_directory)
      : memory_left_(memory_bytes), spill_directory_(std::move(spill_directory)) {}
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

  uint64_t resident_bytes() const { return resident_bytes_; }
  uint64_t spilled_bytes() const { return file_size_; }

 private:
  absl::StatusOr<PieceLocation> Allocate(size_t size);
  absl::Status OpenFile();
  absl::Status ReadFile(uint64_t offset, size_t size, void* out) const;
  absl::Status WriteFile(uint64_t offset, std::span<const char> bytes) const;
  absl::Status FileError(int error) const;

  std::mutex mutex_;  // Guards allocation, and the buckets being added to.
  uint64_t memory_left_;
  uint64_t resident_bytes_ = 0;
  std::vector<std::span<char>> mappings_;
  std::span<char> unused_;  // The rest of the last mapping.
  const std::string spill_directory_;
  int file_ = -1;
  uint64_t file_size_ = 0;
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
