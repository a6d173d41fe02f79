#include "curve/bit_slice.h"

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "base/bytes.h"
#include "base/simd.h"
#include "lakecurve/curve/curve.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "curve/bit_slice.cc"
#include "hwy/foreach_target.h"
// Headers that are compiled for each target come after that one.
#include "curve/transpose-inl.h"
#include "hwy/highway.h"

#if LAKECURVE_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lakecurve::internal::HWY_NAMESPACE {
namespace {

// A block is eight groups of rows. One byte of each row of a group fills a vector.
constexpr size_t kGroupRows = 4 * kLanes;
constexpr size_t kBlockRows = 8 * kGroupRows;

// Where a group starts. In a short block the last groups overlap, and give the same rows the same
// results twice. REQUIRES: row_count >= kGroupRows.
size_t GroupStart(size_t group, size_t row_count) {
  return std::min(group * kGroupRows, row_count - kGroupRows);
}

// Planes come in whole bytes of each column, so 16 columns of 4 bits take 128.
template <typename KeyUnit>
constexpr size_t kMaxPlanes = kMaxCurveColumns * (sizeof(KeyUnit) == 1 ? kMaxCurveBits : 8);

constexpr int BytesFor(int bits) { return (bits + 7) / 8; }

// Where the bits of one column, or of one word of the key, lie: bit j is first[j * stride].
struct Planes {
  Planes From(int bit) const { return {first + bit * stride, stride}; }

  Vector* first;
  size_t stride;
};

// Asks for the next block's share of the memory of a group. The work on a block reads and writes
// in bursts, which the hardware's prefetcher follows poorly (the 16M-row benchmarks).
template <typename T>
HWY_INLINE void PrefetchNextBlock(const T* group) {
  const uintptr_t next = reinterpret_cast<uintptr_t>(group) + kBlockRows * sizeof(T);
  LAKECURVE_UNROLL for (size_t line = 0; line < kGroupRows * sizeof(T); line += 64) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not pass the end of its array.
    __builtin_prefetch(reinterpret_cast<const void*>(next + line));
  }
}

// Transposes the low kCount bytes of a block of words. Returns the OR of the words.
template <int kCount>
Vector SliceBytes(const uint32_t* block, size_t row_count, Planes planes) {
  Vector seen = hn::Zero(kWords);
  Vector groups[kCount][8];
  for (size_t group = 0; group < 8; ++group) {
    const uint32_t* const values = block + GroupStart(group, row_count);
    PrefetchNextBlock(values);
    Vector words[4];
    Vector bytes[4];
    LAKECURVE_UNROLL for (size_t i = 0; i < 4; ++i) words[i] = LoadOnce(values + i * kLanes);
    seen = hn::Or3(seen, words[0], hn::Or3(words[1], words[2], words[3]));
    SplitBytes<kCount>(words, bytes);
    LAKECURVE_UNROLL for (int j = 0; j < kCount; ++j) groups[j][group] = bytes[j];
  }
  for (int j = 0; j < kCount; ++j) {
    TransposeBits(groups[j], 1, planes.From(8 * j).first, planes.stride);
  }
  return seen;
}

void ClearPlanes(Planes planes, int begin, int end) {
  for (int bit = begin; bit < end; ++bit) *planes.From(bit).first = hn::Zero(kWords);
}

// Fills the planes of BytesFor(bits) bytes from a block. Returns whether the values fit.
bool SliceBlock(const uint32_t* values, size_t row_count, int bits, Planes planes) {
  if (bits <= 8) return FitsIn(SliceBytes<1>(values, row_count, planes), bits);
  if (bits <= 16) return FitsIn(SliceBytes<2>(values, row_count, planes), bits);
  if (bits <= 24) return FitsIn(SliceBytes<3>(values, row_count, planes), bits);
  ClearPlanes(planes, 32, 8 * BytesFor(bits));
  return FitsIn(SliceBytes<4>(values, row_count, planes), bits);
}

bool SliceBlock(const uint64_t* values, size_t row_count, int bits, Planes planes) {
  HWY_ALIGN uint32_t halves[2][kBlockRows];
  Vector seen_high = hn::Zero(kWords);
  for (size_t group = 0; group < 8; ++group) {
    const size_t start = GroupStart(group, row_count);
    PrefetchNextBlock(values + start);
    LAKECURVE_UNROLL for (size_t i = 0; i < 4; ++i) {
      const size_t row = start + i * kLanes;
      Vector low;
      Vector high;
      hn::LoadInterleaved2(kWords, reinterpret_cast<const uint32_t*>(values + row), low, high);
      hn::StoreU(low, kWords, halves[0] + row);
      hn::StoreU(high, kWords, halves[1] + row);
      seen_high = seen_high | high;
    }
  }
  if (bits <= 32) return FitsIn(seen_high, 0) && SliceBlock(halves[0], row_count, bits, planes);
  return SliceBlock(halves[0], row_count, 32, planes) &&
         SliceBlock(halves[1], row_count, bits - 32, planes.From(32));
}

// The inverse of SliceBlock, for values of at most 4 * kHalves bytes.
template <int kHalves, typename T>
void UnsliceHalves(Planes planes, int bits, size_t row_count, T* block) {
  Vector groups[4 * kHalves][8];
  for (int j = 0; j < 4 * kHalves; ++j) {
    if (j < BytesFor(bits)) {
      TransposeBits(planes.From(8 * j).first, planes.stride, groups[j], 1);
    } else {
      LAKECURVE_UNROLL for (Vector& bytes : groups[j]) bytes = hn::Zero(kWords);
    }
  }
  for (size_t group = 0; group < 8; ++group) {
    T* const values = block + GroupStart(group, row_count);
    PrefetchNextBlock(values);
    Vector words[kHalves][4];
    LAKECURVE_UNROLL for (int half = 0; half < kHalves; ++half) {
      Vector bytes[4];
      LAKECURVE_UNROLL for (int j = 0; j < 4; ++j) bytes[j] = groups[4 * half + j][group];
      MergeBytes(bytes, words[half]);
    }
    LAKECURVE_UNROLL for (size_t i = 0; i < 4; ++i) {
      if constexpr (sizeof(T) == 4) {
        hn::StoreU(words[0][i], kWords, values + i * kLanes);
      } else {
        const Vector high = kHalves == 2 ? words[kHalves - 1][i] : hn::Zero(kWords);
        StoreHalves(words[0][i], high, values + i * kLanes);
      }
    }
  }
}

template <typename T>
void UnsliceBlock(Planes planes, int bits, size_t row_count, T* values) {
  if constexpr (sizeof(T) == 8) {
    if (bits > 32) return UnsliceHalves<2>(planes, bits, row_count, values);
  }
  UnsliceHalves<1>(planes, bits, row_count, values);
}

// These two take up to a block of rows. Less than a group goes through a padded copy.
template <typename T>
bool Slice(const T* values, size_t row_count, int bits, Planes planes) {
  if (row_count >= kGroupRows) return SliceBlock(values, row_count, bits, planes);
  T padded[kGroupRows] = {};
  std::copy_n(values, row_count, padded);
  return SliceBlock(padded, kGroupRows, bits, planes);
}

template <typename T>
void Unslice(Planes planes, int bits, size_t row_count, T* values) {
  if (row_count >= kGroupRows) return UnsliceBlock(planes, bits, row_count, values);
  T padded[kGroupRows];
  UnsliceBlock(planes, bits, kGroupRows, padded);
  std::copy_n(padded, row_count, values);
}

// Byte keys go a 64-bit word at a time, most significant first. Only the first word can be short,
// and it too moves as eight bytes: the excess lands on bytes that are written later, or is shifted
// out when read. This many rows at the end of a block lack the room for that.
size_t CrampedRows(size_t row_count, size_t key_bytes) {
  return std::min(row_count, 7 / key_bytes);
}

void Unslice(Planes planes, int bits, size_t row_count, uint8_t* keys) {
  const size_t key_bytes = BytesFor(bits);
  const size_t roomy_rows = row_count - CrampedRows(row_count, key_bytes);
  HWY_ALIGN uint64_t words[kBlockRows];
  for (int low = (bits - 1) / 64 * 64; low >= 0; bits = low, low -= 64) {
    const size_t size = BytesFor(bits - low);
    UnsliceBlock(planes.From(low), bits - low, std::max(row_count, kGroupRows), words);
    size_t row = 0;
#pragma GCC unroll 4
    for (; row < roomy_rows; ++row) {
      StoreBigEndian(words[row] << (64 - 8 * size), 8, keys + row * key_bytes);
    }
    for (; row < row_count; ++row) StoreBigEndian(words[row], size, keys + row * key_bytes);
    keys += size;
  }
}

bool Slice(const uint8_t* keys, size_t row_count, int bits, Planes planes) {
  const size_t key_bytes = BytesFor(bits);
  const size_t roomy_rows = row_count - CrampedRows(row_count, key_bytes);
  HWY_ALIGN uint64_t words[kBlockRows];
  std::fill(words + roomy_rows, words + std::max(row_count, kGroupRows), 0);
  for (int low = (bits - 1) / 64 * 64; low >= 0; bits = low, low -= 64) {
    const size_t size = BytesFor(bits - low);
    size_t row = 0;
    for (; row < roomy_rows; ++row) {
      words[row] = LoadBigEndian64(keys + row * key_bytes) >> (64 - 8 * size);
    }
    for (; row < row_count; ++row) {
      for (size_t i = 0; i < size; ++i) words[row] = words[row] << 8 | keys[row * key_bytes + i];
    }
    if (!SliceBlock(words, std::max(row_count, kGroupRows), bits - low, planes.From(low)))
      return false;
    keys += size;
  }
  return true;
}

template <typename KeyUnit>
size_t UnitsPerKey(int key_bits) {
  return sizeof(KeyUnit) == 1 ? BytesFor(key_bits) : 1;
}

template <typename Coordinate, typename KeyUnit>
bool Encode(const SlicedBatch& batch, std::span<const Coordinate* const> columns, KeyUnit* keys) {
  const size_t n = columns.size();
  const int key_bits = static_cast<int>(n) * batch.bits;
  Vector planes[kMaxPlanes<KeyUnit>];
  for (size_t row = 0; row < batch.row_count; row += kBlockRows) {
    const size_t row_count = std::min(kBlockRows, batch.row_count - row);
    for (size_t i = 0; i < n; ++i) {
      if (!Slice(columns[i] + row, row_count, batch.bits, {planes + (n - 1 - i), n})) return false;
    }
    if (batch.step != nullptr) batch.step(planes, n, batch.bits);
    Unslice({planes, 1}, key_bits, row_count, keys + row * UnitsPerKey<KeyUnit>(key_bits));
  }
  return true;
}

template <typename Coordinate, typename KeyUnit>
bool Decode(const SlicedBatch& batch, const KeyUnit* keys, std::span<Coordinate* const> columns) {
  const size_t n = columns.size();
  const int key_bits = static_cast<int>(n) * batch.bits;
  Vector planes[kMaxPlanes<KeyUnit>];
  ClearPlanes({planes, 1}, key_bits, static_cast<int>(n) * 8 * BytesFor(batch.bits));
  for (size_t row = 0; row < batch.row_count; row += kBlockRows) {
    const size_t row_count = std::min(kBlockRows, batch.row_count - row);
    const KeyUnit* block = keys + row * UnitsPerKey<KeyUnit>(key_bits);
    if (!Slice(block, row_count, key_bits, {planes, 1})) return false;
    if (batch.step != nullptr) batch.step(planes, n, batch.bits);
    for (size_t i = 0; i < n; ++i) {
      Unslice({planes + (n - 1 - i), n}, batch.bits, row_count, columns[i] + row);
    }
  }
  return true;
}

}  // namespace
}  // namespace lakecurve::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif  // LAKECURVE_VECTOR_TARGET

#if HWY_ONCE
namespace lakecurve::internal {

template <typename Coordinate, typename KeyUnit>
bool EncodeSliced(const SlicedBatch& batch, std::span<const Coordinate* const> columns,
                  KeyUnit* keys) {
  decltype(&EncodeSliced<Coordinate, KeyUnit>) kernel =
      LAKECURVE_KERNEL_FOR(batch.target, Encode<Coordinate, KeyUnit>);
  return kernel(batch, columns, keys);
}

template <typename Coordinate, typename KeyUnit>
bool DecodeSliced(const SlicedBatch& batch, const KeyUnit* keys,
                  std::span<Coordinate* const> columns) {
  decltype(&DecodeSliced<Coordinate, KeyUnit>) kernel =
      LAKECURVE_KERNEL_FOR(batch.target, Decode<Coordinate, KeyUnit>);
  return kernel(batch, keys, columns);
}

template bool EncodeSliced(const SlicedBatch&, std::span<const uint32_t* const>, uint64_t*);
template bool EncodeSliced(const SlicedBatch&, std::span<const uint64_t* const>, uint64_t*);
template bool EncodeSliced(const SlicedBatch&, std::span<const uint32_t* const>, uint8_t*);
template bool EncodeSliced(const SlicedBatch&, std::span<const uint64_t* const>, uint8_t*);
template bool DecodeSliced(const SlicedBatch&, const uint64_t*, std::span<uint32_t* const>);
template bool DecodeSliced(const SlicedBatch&, const uint64_t*, std::span<uint64_t* const>);
template bool DecodeSliced(const SlicedBatch&, const uint8_t*, std::span<uint32_t* const>);
template bool DecodeSliced(const SlicedBatch&, const uint8_t*, std::span<uint64_t* const>);

}  // namespace lakecurve::internal
#endif  // HWY_ONCE
