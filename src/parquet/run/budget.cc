#include "parquet/run/budget.h"

#include <algorithm>

#include "parquet/run/job.h"

namespace lakecurve::internal {
namespace {

constexpr uint64_t kMinBytes = 1 << 20;
constexpr uint64_t kCacheBytes = 1 << 20;  // Tuned on `scripts/bench cluster`.

// A reader of the pages that writers aim at holds less. Like the program's code, that much is taken
// however small the budget.
constexpr uint64_t kUsualPageBytes = 8 << 20;

// A batch or a large row is held as decoded, as read ahead, in the batch, in bucket order, and
// packed for the disk.
constexpr uint64_t kReadCopies = 5;
// A large row is held as gathered, as encoded, in a page, compressed, and as the least and the
// greatest value of both Arrow's statistics and ours.
constexpr uint64_t kWriteCopies = 8;

uint64_t Less(uint64_t bytes, uint64_t taken) { return bytes - std::min(taken, bytes); }

// The rest is for what allocators waste, and for edges, counts and the footers being written.
uint64_t Usable(uint64_t bytes) { return bytes - bytes / 8; }

size_t Lanes(uint64_t bytes, uint64_t lane_bytes, size_t most) {
  return std::max<uint64_t>(std::min<uint64_t>(bytes / lane_bytes, most), 1);
}

// A piece should be worth a disk read, and each leaf's part of it worth a call.
uint64_t PieceBytes(size_t leaf_count) { return std::max<uint64_t>(16 << 10, 256 * leaf_count); }

}  // namespace

uint64_t NeededBytes(size_t leaf_count, uint64_t row_bytes, uint64_t page_bytes) {
  constexpr uint64_t kLeastPageBytes = 32 << 10;  // That the widest table is written with.
  return std::max(leaf_count * kLeastPageBytes + kWriteCopies * row_bytes,
                  page_bytes > kUsualPageBytes ? page_bytes : 0);
}

uint64_t ReadShare::StoreBytes(uint64_t row_bytes) const {
  return Less(spare_bytes, lanes * kReadCopies * Less(row_bytes, batch_bytes));
}

Budget::Budget(uint64_t memory_bytes, size_t threads)
    : bytes_(std::max(memory_bytes, kMinBytes)), threads_(std::min(threads, kMaxOpenFiles)) {}

uint64_t Budget::max_bucket_bytes() const {
  return std::min<uint64_t>(bytes_ / 8, uint64_t{1} << 30);
}

size_t Budget::BucketCount(uint64_t sort_bytes, uint64_t row_count, size_t leaf_count) const {
  // Encodings hide how large strings are. As many buckets as a batch in the cache can serve cost
  // nothing, and spare most such tables a second dealing.
  constexpr uint64_t kMinBucketRows = 16;
  const uint64_t free = std::min(kCacheBytes / PieceBytes(leaf_count), row_count / kMinBucketRows);
  const uint64_t in_cache = std::max(sort_bytes / (2 * kCacheBytes), free);
  const uint64_t in_memory = sort_bytes / (max_bucket_bytes() / 2);
  const uint64_t served = max_batch_bytes() / PieceBytes(leaf_count);
  return std::min<uint64_t>(std::max(std::min(in_cache, served), in_memory) + 1, kMaxBuckets);
}

ReadShare Budget::ForReading(size_t split_count, uint64_t scan_bytes, size_t bucket_count,
                             size_t leaf_count) const {
  ReadShare share;
  // A batch should fit in the cache, but give each of many buckets a piece worth a disk read.
  share.batch_bytes =
      std::min(std::max(kCacheBytes, bucket_count * PieceBytes(leaf_count)), max_batch_bytes());
  const uint64_t batch_copies = kReadCopies * share.batch_bytes;
  // A footer gives no page sizes, so the expectation may be low.
  const uint64_t pages = std::max(scan_bytes + scan_bytes / 2, kUsualPageBytes);
  const uint64_t usable = Usable(bytes_);
  share.lanes = Lanes(usable, batch_copies + pages, std::min(threads_, split_count));
  share.page_bytes =
      std::max(std::min(pages, Less(usable / share.lanes, batch_copies)), kUsualPageBytes);
  share.spare_bytes = Less(usable, share.lanes * (batch_copies + share.page_bytes));
  return share;
}

WriteShare Budget::ForWriting(size_t file_count, const WriteCosts& costs) const {
  // A bucket's buffers grow by half, and a spilled piece is read beside them.
  const uint64_t bucket = costs.bucket_bytes + costs.bucket_bytes / 2 + 1;
  const uint64_t row_copies = kWriteCopies * costs.row_bytes;
  const uint64_t usable = Usable(bytes_);
  WriteShare share;
  share.is_by_column =
      costs.row_group_bytes > std::max(costs.column_bytes, Less(usable, bucket + row_copies));
  const uint64_t encoder =
      (share.is_by_column ? costs.column_bytes : costs.row_group_bytes) + row_copies;
  share.lanes = Lanes(usable, encoder + bucket, std::min(threads_, file_count));
  // Sorting ahead gains little, and buffers that pass from thread to thread waste the most.
  share.buckets_at_once =
      Lanes(Less(usable / share.lanes, encoder) / 2, bucket, threads_ / share.lanes);
  share.store_bytes = Less(usable, share.lanes * (encoder + share.buckets_at_once * bucket));
  return share;
}

}  // namespace lakecurve::internal
