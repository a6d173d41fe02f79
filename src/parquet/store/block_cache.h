// Fetches the blocks of a ReadPlan before they are needed, and keeps the latest.

#ifndef LAKECURVE_SRC_PARQUET_STORE_BLOCK_CACHE_H_
#define LAKECURVE_SRC_PARQUET_STORE_BLOCK_CACHE_H_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "arrow/type_fwd.h"
#include "lakecurve/parquet/store.h"
#include "parquet/store/read_plan.h"

namespace lakecurve::internal {

// Threads may share one. It must outlive its readers.
class BlockCache {
 public:
  BlockCache(std::shared_ptr<parquet::Store> store, std::vector<parquet::StoredFile> files)
      : store_(std::move(store)), files_(std::move(files)) {}

  // The most that it keeps. A reader also holds the blocks that it has not read to their ends.
  void SetLimit(uint64_t bytes) { limit_ = bytes; }

  // For one thread at a time. What the plan lacks is read with a request of its own.
  parquet::Store::Reader Open(size_t file, std::shared_ptr<const ReadPlan> plan);

  // Waits for the requests in flight, and forgets the failed, or all.
  void Settle(bool keeps_blocks);

 private:
  using Block = std::shared_future<absl::StatusOr<std::shared_ptr<arrow::Buffer>>>;
  class PlannedReader;

  // The first of `blocks`. Starts on those that follow.
  Block Get(std::span<const ByteRange> blocks);
  absl::Status Read(size_t file, uint64_t offset, std::span<char> out) const;

  const std::shared_ptr<parquet::Store> store_;
  const std::vector<parquet::StoredFile> files_;
  std::atomic<uint64_t> limit_ = 0;

  std::mutex mutex_;  // Guards the rest.
  std::map<ByteRange, Block> blocks_;
  std::deque<ByteRange> by_age_;
  uint64_t bytes_ = 0;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_STORE_BLOCK_CACHE_H_
