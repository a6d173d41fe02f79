#include "parquet/store/read_plan.h"

#include <algorithm>

#include "base/equal_parts.h"

namespace lakecurve::internal {
namespace {

// What an object store sends in the time that it takes to answer: about 40 ms at 100 MB/s.
constexpr uint64_t kMaxGapBytes = 4 << 20;
constexpr uint64_t kMinSliceBytes = 64 << 10;

}  // namespace

void ReadPlan::Add(std::vector<ByteRange> parts) {
  std::ranges::sort(parts);
  uint64_t bytes = 0;
  for (const ByteRange& part : parts) bytes += part.size;
  const uint64_t rounds = PartsNeeded(bytes, 2 * block_bytes_);
  // The gaps that are read count as memory, and between slices lie those of other rounds.
  const uint64_t max_gap =
      rounds == 1 ? std::min(kMaxGapBytes, 2 * block_bytes_ / parts.size()) : 0;
  for (uint64_t round = 0; round < rounds; ++round) {
    for (const ByteRange& part : parts) {
      // A short part takes a slice in only some rounds, from the first on.
      const uint64_t slices = std::min(rounds, PartsNeeded(part.size, kMinSliceBytes));
      const uint64_t begin =
          EqualEnd(part.size, std::max<uint64_t>(slices, 1), PartsNeeded(round * slices, rounds));
      const uint64_t end = EqualEnd(part.size, std::max<uint64_t>(slices, 1),
                                    PartsNeeded((round + 1) * slices, rounds));
      Append({part.file, part.offset + begin, end - begin}, max_gap);
    }
  }
}

void ReadPlan::AddFile(size_t file, uint64_t size_bytes) {
  const uint64_t head = size_bytes % block_bytes_;
  Append({file, 0, head}, 0);
  Append({file, head, size_bytes - head}, 0);
}

void ReadPlan::Append(ByteRange range, uint64_t max_gap) {
  if (range.size > 0 && !blocks_.empty()) {
    ByteRange& last = blocks_.back();
    if (last.file == range.file && range.offset >= last.end() &&
        range.offset - last.end() <= max_gap && range.end() - last.offset <= block_bytes_) {
      last.size = range.end() - last.offset;
      return;
    }
  }
  for (uint64_t offset = range.offset; offset < range.end(); offset += block_bytes_) {
    by_start_[{range.file, offset}] = blocks_.size();
    blocks_.push_back({range.file, offset, std::min(block_bytes_, range.end() - offset)});
  }
}

std::optional<size_t> ReadPlan::Find(size_t file, uint64_t offset) const {
  const auto after = by_start_.upper_bound({file, offset});
  if (after == by_start_.begin()) return std::nullopt;
  const size_t index = std::prev(after)->second;
  const bool holds = blocks_[index].file == file && offset < blocks_[index].end();
  return holds ? std::optional(index) : std::nullopt;
}

}  // namespace lakecurve::internal
