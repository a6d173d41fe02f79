// A most-significant-digit radix sort of 64-bit *words*:
//
//   0 | a window of key bits | row number
//
// Moving one word instead of a key and a row halves the traffic, and the row breaks ties, so the
// sort is stable. One pass scatters the rows into buckets that fit the cache. From there on each
// step orders a *run* of words by its highest bits that differ, which leaves shorter runs that tie
// in those bits. A run whose whole window ties is refilled with later bits of its keys.
//
// The constants are tuned on the sort/* benchmarks.

#include "lakecurve/layout/sort.h"

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "base/bytes.h"
#include "base/huge_pages.h"
#include "base/random.h"
#include "base/status.h"
#include "layout/sort_runs.h"
#include "layout/sort_words.h"
#include "rank/eytzinger.h"

namespace lakecurve {
namespace internal {
namespace {

// A source of keys gives each as 64-bit chunks, most significant first.
struct WordKeys {
  static size_t chunk_count() { return 1; }
  const void* Address(size_t row, size_t) const { return keys + row; }
  uint64_t Chunk(size_t row, size_t) const { return keys[row]; }

  const uint64_t* keys;
};

// The last chunk of a key may overlap the one before it.
struct LongByteKeys {
  size_t chunk_count() const { return (key_bytes + 7) / 8; }
  const void* Address(size_t row, size_t chunk) const {
    return keys + row * key_bytes + std::min(8 * chunk, key_bytes - 8);
  }
  uint64_t Chunk(size_t row, size_t chunk) const { return LoadBigEndian64(Address(row, chunk)); }

  const uint8_t* keys;
  size_t key_bytes;  // At least 8.
};

struct ShortByteKeys {
  size_t chunk_count() const { return key_bytes == 0 ? 0 : 1; }
  const uint8_t* Address(size_t row, size_t) const { return keys.data() + row * key_bytes; }
  uint64_t Chunk(size_t row, size_t) const {
    const uint8_t* key = Address(row, 0);
    if (row * key_bytes + 8 <= keys.size()) return LoadBigEndian64(key) >> (64 - 8 * key_bytes);
    uint64_t value = 0;
    for (size_t i = 0; i < key_bytes; ++i) value = value << 8 | key[i];
    return value;
  }

  std::span<const uint8_t> keys;
  size_t key_bytes;  // Below 8.
};

// Uninitialised words, padded for the passes.
class WordBuffer {
 public:
  WordBuffer(size_t count, std::pmr::memory_resource* memory)
      : allocator_(memory), count_(count + kWordPadding), words_(allocator_.allocate(count_)) {
    // How a caller's own pool is mapped is left to the caller.
    if (memory == std::pmr::new_delete_resource())
      AskForHugePages(words_, count_ * sizeof(uint64_t));
  }
  WordBuffer(const WordBuffer&) = delete;
  WordBuffer& operator=(const WordBuffer&) = delete;
  ~WordBuffer() { allocator_.deallocate(words_, count_); }

  uint64_t* data() const { return words_; }

 private:
  std::pmr::polymorphic_allocator<uint64_t> allocator_;
  size_t count_;
  uint64_t* words_;
};

template <typename Keys>
class Sorter {
 public:
  Sorter(Keys keys, std::span<uint32_t> permutation, std::pmr::memory_resource* memory)
      : keys_(keys),
        rows_(permutation),
        memory_(memory),
        row_mask_(std::bit_ceil(permutation.size()) - 1),
        counts_(memory) {}

  void Sort() {
    if (rows_.size() <= kCachedWords) return SortAsOneRun();
    for (; chunk_ < keys_.chunk_count(); ++chunk_) {
      const std::pmr::vector<uint64_t> sample = SortedSample(kGlanceRows);
      uint64_t varying = sample.front() ^ sample.back();
      if (IsSkewed(sample, TopDigit(varying))) return SortBySplitters();
      varying = CountByTopDigit(varying);
      if (varying != 0) return SortByTopDigit(varying);
    }
    std::iota(rows_.begin(), rows_.end(), uint32_t{0});
  }

 private:
  static constexpr size_t kGlanceRows = 256;
  static constexpr size_t kSamplesPerSplitter = 8;

  void SortAsOneRun() const {
    const WordBuffer buffer(2 * rows_.size(), memory_);
    uint64_t* const spare = buffer.data() + rows_.size();
    std::iota(buffer.data(), spare, uint64_t{0});
    RunSorter(keys_, row_mask_).Sort({buffer.data(), spare, rows_.data(), rows_.size(), 0});
  }

  // The scatter is fastest while a line of each bucket fits the first-level cache, and the rest is
  // fastest on buckets of 2^12 to 2^15 rows.
  int DigitBits() const {
    const int row_bits = std::countr_one(row_mask_);
    return std::min(std::clamp(9, row_bits - 15, row_bits - 12), kMaxDigitBits);
  }
  Digit TopDigit(uint64_t varying) const { return Digit::AtTopOf(varying, DigitBits(), 0); }

  std::pmr::vector<uint64_t> SortedSample(size_t size) const {
    Random random(size);
    std::pmr::vector<uint64_t> sample(size, memory_);
    for (uint64_t& value : sample) value = keys_.Chunk(random.Below(rows_.size()), chunk_);
    std::ranges::sort(sample);
    return sample;
  }

  // Whether `digit` would leave a quarter of the rows in one bucket, with work still to do there.
  static bool IsSkewed(std::span<const uint64_t> sample, Digit digit) {
    for (size_t first = 0, last = sample.size() / 4; last < sample.size(); ++first, ++last) {
      if (sample[first] != sample[last] && digit(sample[first]) == digit(sample[last])) return true;
    }
    return false;
  }

  // Counts the rows by the highest digit that varies, and returns the varying bits. A sample nearly
  // always tells which digit that is, which saves a pass.
  uint64_t CountByTopDigit(uint64_t guess) {
    const Keys keys = keys_;
    const size_t chunk = chunk_;
    const Digit digit = TopDigit(guess);
    counts_.assign(digit.mask + 1, 0);
    const uint64_t first = keys.Chunk(0, chunk);
    uint64_t varying = 0;
#pragma GCC unroll 4
    for (size_t row = 0, count = rows_.size(); row < count; ++row) {
      const uint64_t value = keys.Chunk(row, chunk);
      varying |= value ^ first;
      ++counts_[digit(value)];
    }
    return std::bit_width(varying) == std::bit_width(guess) ? varying : CountByTopDigit(varying);
  }

  void SortByTopDigit(uint64_t varying) const {
    const Digit digit = TopDigit(varying);
    const KeyWindow window(digit.BitsBelow(varying), row_mask_);
    SortThroughBuckets([digit](size_t, uint64_t value) { return digit(value); },
                       [window](size_t) { return Range{0, window}; });
  }

  // A bucket's words hold a window of each value's excess over `low`.
  struct Range {
    uint64_t low;
    KeyWindow window;
  };

  // Sample sort: a search for each row costs more than taking a digit, but fills the buckets
  // evenly whatever the keys. Until the rows are scattered, the permutation holds their buckets.
  void SortBySplitters() {
    const std::pmr::vector<uint64_t> splitters = ChooseSplitters();
    const EytzingerTree tree(splitters);
    counts_.assign(splitters.size() + 1, 0);
    std::array<uint64_t, 320> values;
    for (size_t begin = 0; begin < rows_.size(); begin += values.size()) {
      const size_t size = std::min(values.size(), rows_.size() - begin);
      for (size_t i = 0; i < size; ++i) values[i] = keys_.Chunk(begin + i, chunk_);
      tree.UpperBounds({values.data(), size}, &rows_[begin]);
      for (const uint32_t bucket : rows_.subspan(begin, size)) ++counts_[bucket];
    }

    std::pmr::vector<Range> ranges(memory_);
    ranges.reserve(counts_.size());
    for (size_t i = 0; i < counts_.size(); ++i) {
      const uint64_t low = i == 0 ? 0 : splitters[i - 1];
      const uint64_t span = (i == splitters.size() ? 0 : splitters[i]) - low - 1;
      ranges.push_back({low, KeyWindow(UINT64_MAX >> std::countl_zero(span | 1), row_mask_)});
    }
    SortThroughBuckets([buckets = rows_.data()](size_t row, uint64_t) { return buckets[row]; },
                       [ranges = ranges.data()](size_t bucket) { return ranges[bucket]; });
  }

  // A value that the sample holds many times gets a bucket to itself, which needs no sorting.
  std::pmr::vector<uint64_t> ChooseSplitters() const {
    const size_t count = (size_t{1} << DigitBits()) - 1;
    const std::pmr::vector<uint64_t> sample = SortedSample((count + 1) * kSamplesPerSplitter);
    std::pmr::vector<uint64_t> splitters(count, memory_);
    for (size_t i = 0; i < count; ++i) {
      const uint64_t value = sample[(i + 1) * kSamplesPerSplitter];
      const bool repeats = i > 0 && splitters[i - 1] >= value && value != UINT64_MAX;
      splitters[i] = repeats ? value + 1 : value;
    }
    return splitters;
  }

  // Scatters the rows into buckets of the sizes in counts_, and sorts each.
  template <typename BucketOf, typename RangeOf>
  void SortThroughBuckets(BucketOf bucket_of, RangeOf range_of) const {
    // A line between buckets keeps those of equal size from falling in the same cache sets.
    const WordBuffer words(rows_.size() + counts_.size() * kLineWords, memory_);
    std::pmr::vector<uint64_t*> ends(counts_.size(), words.data(), memory_);
    for (size_t i = 1; i < ends.size(); ++i) ends[i] = ends[i - 1] + counts_[i - 1] + kLineWords;

    const Keys keys = keys_;  // Copies, which the stores cannot alias.
    const size_t chunk = chunk_;
    const uint64_t row_mask = row_mask_;
#pragma GCC unroll 2
    for (size_t row = 0, count = rows_.size(); row < count; ++row) {
      const uint64_t value = keys.Chunk(row, chunk);
      const size_t bucket = bucket_of(row, value);
      const Range range = range_of(bucket);
      StoreInStream(range.window.Word(value - range.low, row, row_mask), ends[bucket]++);
    }

    const RunSorter sorter(keys, row_mask);
    const WordBuffer spare(std::ranges::max(counts_), memory_);
    uint32_t* rows = rows_.data();
    for (size_t i = 0; i < ends.size(); rows += counts_[i++]) {
      const size_t next_chunk = chunk + (range_of(i).window.is_whole ? 1 : 0);
      sorter.Sort({ends[i] - counts_[i], spare.data(), rows, counts_[i], next_chunk});
    }
  }

  Keys keys_;
  std::span<uint32_t> rows_;
  std::pmr::memory_resource* memory_;
  uint64_t row_mask_;
  size_t chunk_ = 0;  // The first in which the keys may differ.
  std::pmr::vector<uint32_t> counts_;
};

template <typename Keys>
void Sort(Keys keys, std::span<uint32_t> permutation, std::pmr::memory_resource* memory) {
  if (!permutation.empty()) Sorter(keys, permutation, memory).Sort();
}

absl::Status CheckRowCount(size_t key_count, size_t row_count) {
  if (key_count != row_count) {
    return Invalid("there are ", key_count, " keys, but the permutation has ", row_count, " rows");
  }
  if (row_count > UINT32_MAX) {
    return Invalid("cannot sort ", row_count, " rows at once; the limit is ", UINT32_MAX);
  }
  return absl::OkStatus();
}

}  // namespace
}  // namespace internal

absl::Status SortKeys(std::span<const uint64_t> keys, std::span<uint32_t> permutation,
                      std::pmr::memory_resource* memory) {
  LAKECURVE_RETURN_IF_ERROR(internal::CheckRowCount(keys.size(), permutation.size()));
  internal::Sort(internal::WordKeys{keys.data()}, permutation, memory);
  return absl::OkStatus();
}

absl::Status SortKeyBytes(std::span<const uint8_t> keys, size_t key_bytes,
                          std::span<uint32_t> permutation, std::pmr::memory_resource* memory) {
  if (key_bytes == 0 ? !keys.empty() : keys.size() % key_bytes != 0) {
    return internal::Invalid(keys.size(), " bytes are not a whole number of ", key_bytes,
                             "-byte keys");
  }
  const size_t key_count = key_bytes == 0 ? permutation.size() : keys.size() / key_bytes;
  LAKECURVE_RETURN_IF_ERROR(internal::CheckRowCount(key_count, permutation.size()));
  if (key_bytes >= 8) {
    internal::Sort(internal::LongByteKeys{keys.data(), key_bytes}, permutation, memory);
  } else {
    internal::Sort(internal::ShortByteKeys{keys, key_bytes}, permutation, memory);
  }
  return absl::OkStatus();
}

}  // namespace lakecurve
