#include "parquet/store/block_cache.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "arrow/buffer.h"
#include "base/status.h"
#include "parquet/run/errors.h"
#include "parquet/store/requests.h"

namespace lakecurve::internal {

class BlockCache::PlannedReader {
 public:
  PlannedReader(BlockCache& cache, size_t file, std::shared_ptr<const ReadPlan> plan)
      : cache_(&cache), file_(file), plan_(std::move(plan)) {}

  absl::Status operator()(uint64_t offset, std::span<char> out) {
    while (!out.empty()) {
      const std::optional<size_t> index = plan_ ? plan_->Find(file_, offset) : std::nullopt;
      if (!index) return cache_->Read(file_, offset, out);
      const ByteRange& range = plan_->blocks()[*index];
      Block& block = held_[*index];
      if (!block.valid()) block = cache_->Get(plan_->blocks().subspan(*index));
      LAKECURVE_RETURN_IF_ERROR(block.get().status());

      const size_t count = std::min<uint64_t>(out.size(), range.end() - offset);
      std::memcpy(out.data(), (*block.get())->data() + (offset - range.offset), count);
      out = out.subspan(count);
      offset += count;
      if (offset == range.end()) held_.erase(*index);
    }
    return absl::OkStatus();
  }

 private:
  BlockCache* cache_;
  size_t file_;
  std::shared_ptr<const ReadPlan> plan_;
  std::map<size_t, Block> held_;
};

parquet::Store::Reader BlockCache::Open(size_t file, std::shared_ptr<const ReadPlan> plan) {
  return PlannedReader(*this, file, std::move(plan));
}

BlockCache::Block BlockCache::Get(std::span<const ByteRange> blocks) {
  const auto fetch = [this](ByteRange range) {
    return Catching([&]() -> absl::StatusOr<std::shared_ptr<arrow::Buffer>> {
      LAKECURVE_ASSIGN_OR_RETURN(std::shared_ptr<arrow::Buffer> bytes,
                                 FromArrow(arrow::AllocateBuffer(range.size)));
      LAKECURVE_RETURN_IF_ERROR(Read(range.file, range.offset, bytes->mutable_span_as<char>()));
      return bytes;
    });
  };
  std::vector<Block>
      evicted;  // Dropping one that is in flight waits for it, so not under the lock.
  const std::lock_guard lock(mutex_);
  // Half of the cache is for looking ahead, so that lanes at other places do not undo it.
  uint64_t ahead_bytes = 0;
  for (const ByteRange& range : blocks.first(std::min(blocks.size(), kParallelRequests))) {
    ahead_bytes += range.size;
    if (&range != blocks.data() && ahead_bytes > limit_ / 2) break;
    if (blocks_.contains(range)) continue;
    blocks_[range] = std::async(std::launch::async, fetch, range);
    by_age_.push_back(range);
    bytes_ += range.size;
  }
  Block first = blocks_[blocks.front()];
  for (; bytes_ > limit_; by_age_.pop_front()) {
    evicted.push_back(std::move(blocks_.extract(by_age_.front()).mapped()));
    bytes_ -= by_age_.front().size;
  }
  return first;
}

absl::Status BlockCache::Read(size_t file, uint64_t offset, std::span<char> out) const {
  LAKECURVE_ASSIGN_OR_RETURN(const parquet::Store::Reader read, store_->Open(files_[file]));
  return read(offset, out);
}

void BlockCache::Settle(bool keeps_blocks) {
  const std::lock_guard lock(mutex_);
  std::erase_if(by_age_, [&](const ByteRange& range) {
    if (blocks_[range].get().ok() && keeps_blocks) return false;
    blocks_.erase(range);
    bytes_ -= range.size;
    return true;
  });
}

}  // namespace lakecurve::internal
