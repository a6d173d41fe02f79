// Which requests a pass over some files will make, so that they are few and can be made early.

#ifndef LAKECURVE_SRC_PARQUET_STORE_READ_PLAN_H_
#define LAKECURVE_SRC_PARQUET_STORE_READ_PLAN_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace lakecurve::internal {

struct ByteRange {
  friend auto operator<=>(const ByteRange&, const ByteRange&) = default;
  uint64_t end() const { return offset + size; }

  size_t file = 0;
  uint64_t offset = 0;
  uint64_t size = 0;
};

// Blocks of at most `block_bytes`, in the order in which they will be needed.
class ReadPlan {
 public:
  explicit ReadPlan(uint64_t block_bytes) : block_bytes_(block_bytes) {}

  // Adds parts of one file that are read side by side, each from its start to its end, as are the
  // column chunks of a row group. Near ones are joined, with the block before them too. If they
  // are too large to hold at once, they come in rounds of a slice of each.
  void Add(std::vector<ByteRange> parts);

  // Adds a whole file, such that its footer is likely to lie in one block.
  void AddFile(size_t file, uint64_t size_bytes);

  std::span<const ByteRange> blocks() const { return blocks_; }

  // The position in blocks() of the one that holds a byte.
  std::optional<size_t> Find(size_t file, uint64_t offset) const;

 private:
  void Append(ByteRange range, uint64_t max_gap);

  uint64_t block_bytes_;
  std::vector<ByteRange> blocks_;
  std::map<std::pair<size_t, uint64_t>, size_t> by_start_;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_STORE_READ_PLAN_H_
