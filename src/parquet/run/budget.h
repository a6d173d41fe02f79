// Shares the memory budget among the phases of a rewrite. Neither the budget nor the thread count
// affects what is written.

#ifndef LAKECURVE_SRC_PARQUET_RUN_BUDGET_H_
#define LAKECURVE_SRC_PARQUET_RUN_BUDGET_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "parquet/run/job.h"

namespace lakecurve::internal {

// Reading and writing never overlap. Each takes the lanes that fit, and stored rows get the rest.
class Budget {
 public:
  static constexpr size_t kMaxBuckets = 1024;

  Budget(uint64_t memory_bytes, size_t threads)
      : bytes_(std::max(memory_bytes, kMinBytes)), threads_(std::min(threads, kMaxOpenFiles)) {}

  // A batch should fit in the cache, but give each of many buckets a piece worth a disk read.
  size_t BatchBytes(size_t bucket_count) const {
    return std::min<uint64_t>(std::max(kCacheBytes, bucket_count * kPieceBytes), bytes_ / 16);
  }
  uint64_t ReadLaneBytes(size_t bucket_count, uint64_t scan_bytes) const {
    return 4 * BatchBytes(bucket_count) + scan_bytes;
  }

  uint64_t max_bucket_bytes() const { return std::min<uint64_t>(bytes_ / 8, uint64_t{1} << 30); }
  size_t BucketCount(double sort_bytes) const {
    const double aim = std::min<double>(2 * kCacheBytes, max_bucket_bytes() / 2.0);
    return static_cast<size_t>(std::min<double>(sort_bytes / aim + 1, kMaxBuckets));
  }

  // How many tasks of this size may run at once beside `held_bytes`.
  size_t Lanes(uint64_t lane_bytes, uint64_t held_bytes = 0) const {
    return std::clamp<uint64_t>(Left(held_bytes) / (lane_bytes + 1), 1, threads_);
  }

  uint64_t Left(uint64_t held_bytes) const { return bytes_ - std::min(held_bytes, bytes_); }

 private:
  static constexpr uint64_t kMinBytes = 1 << 20;
  static constexpr uint64_t kCacheBytes = 1 << 20;  // Tuned on `scripts/bench cluster`.
  static constexpr uint64_t kPieceBytes = 16 << 10;

  uint64_t bytes_;
  size_t threads_;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_RUN_BUDGET_H_
