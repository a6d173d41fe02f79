#include "curve/direct.h"

#include <algorithm>
#include <array>

#include "base/simd.h"
#include "curve/scalar.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "curve/direct.cc"
#include "hwy/foreach_target.h"
// Headers that are compiled for each target come after that one.
#include "curve/transpose-inl.h"
#include "hwy/highway.h"

#if LAKECURVE_VECTOR_TARGET
#if HWY_TARGET == HWY_AVX3
// Highway 1.0 has neither of these, and no version offers the affine transform.
HWY_PUSH_ATTRIBUTES(HWY_TARGET_STR ",avx512vbmi,gfni")
#else
HWY_BEFORE_NAMESPACE();
#endif
namespace lakecurve::internal::HWY_NAMESPACE {
namespace {

#if HWY_TARGET == HWY_AVX3
// In each byte, moves bit kBegin + j to bit (kFirst + j * kStep) mod 8 for every j below kCount,
// and clears the other bits. That is a product with a matrix of bits, which is one instruction.
template <int kBegin, int kCount, int kFirst, int kStep>
HWY_INLINE Vector SpreadBits(Vector bytes) {
  uint64_t matrix = 0;
  LAKECURVE_UNROLL for (int j = 0; j < kCount; ++j) {
    matrix |= uint64_t{1} << (kBegin + j) << 8 * (7 - (kFirst + j * kStep) % 8);
  }
  return {_mm512_gf2p8affine_epi64_epi8(bytes.raw, _mm512_set1_epi64(matrix), 0)};
}

// Writes kLanes 64-bit values, given their even and their odd bytes.
HWY_INLINE void StoreAlternateBytes(Vector even, Vector odd, uint64_t* out) {
  const hn::ScalableTag<uint16_t> pairs;
  const auto lower = hn::Iota(pairs, 0) * hn::Set(pairs, 0x0101) + hn::Set(pairs, 64 << 8);
  const auto upper = lower + hn::Set(pairs, 32 * 0x0101);
  _mm512_storeu_si512(out, _mm512_permutex2var_epi8(even.raw, lower.raw, odd.raw));
  _mm512_storeu_si512(out + kLanes / 2, _mm512_permutex2var_epi8(even.raw, upper.raw, odd.raw));
}
#else
constexpr std::array<uint8_t, 16> SpreadNibbles(int first, int step) {
  std::array<uint8_t, 16> table{};
  for (int nibble = 0; nibble < 16; ++nibble) {
    for (int j = 0; j < 4; ++j) table[nibble] |= (nibble >> j & 1) << (first + j * step) % 8;
  }
  return table;
}

// The same by a table look-up for each nibble.
template <int kBegin, int kCount, int kFirst, int kStep>
HWY_INLINE Vector SpreadBits(Vector bytes) {
  if constexpr (kCount == 8) {
    return SpreadBits<0, 4, kFirst, kStep>(bytes) |
           SpreadBits<4, 4, kFirst + 4 * kStep, kStep>(bytes);
  } else {
    alignas(16) static constexpr auto kTable = SpreadNibbles(kFirst, kStep);
    if constexpr (kBegin != 0) bytes = hn::ShiftRight<kBegin>(bytes);
    return Shuffle(Repeat(kTable.data()), bytes & hn::Set(kWords, 0x0f0f0f0f));
  }
}

HWY_INLINE void StoreAlternateBytes(Vector even, Vector odd, uint64_t* out) {
  hn::StoreInterleaved2(hn::BitCast(kBytes, even), hn::BitCast(kBytes, odd), kBytes,
                        reinterpret_cast<uint8_t*>(out));
}
#endif

constexpr std::array<uint8_t, 16> PickingOrder(std::array<int, 4> places, int first_place) {
  std::array<uint8_t, 16> order{};
  for (int i = 0; i < 16; ++i) {
    const int byte = places[i % 4] - first_place;
    order[i] = byte >= 0 && byte < 4 ? i / 4 * 4 + byte : 0x80;
  }
  return order;
}

// Makes each word of these four bytes of a 64-bit value, given its halves. -1 gives zero.
template <int... kPlaces>
HWY_INLINE Vector PickBytes(Vector low, Vector high) {
  alignas(16) static constexpr auto kFromLow = PickingOrder({kPlaces...}, 0);
  alignas(16) static constexpr auto kFromHigh = PickingOrder({kPlaces...}, 4);
  return Shuffle(low, Repeat(kFromLow.data())) | Shuffle(high, Repeat(kFromHigh.data()));
}

// A kernel's Run turns kVectors vectors of each column into their keys. Its Undo turns the halves
// of a vector's worth of keys back into columns.
template <size_t kColumns>
struct ZOrderKernel;

// Each byte of the key is a nibble of each column, spread out.
template <>
struct ZOrderKernel<2> {
  static constexpr size_t kVectors = 1;

  static HWY_INLINE void Run(const Vector (&in)[2][kVectors], int, uint64_t* keys) {
    StoreAlternateBytes(SpreadBits<0, 4, 1, 2>(in[0][0]) | SpreadBits<0, 4, 0, 2>(in[1][0]),
                        SpreadBits<4, 4, 1, 2>(in[0][0]) | SpreadBits<4, 4, 0, 2>(in[1][0]), keys);
  }

  // Each swap trades the bit that says which vector a bit is in for one of its place in its byte.
  static HWY_INLINE void Undo(Vector low, Vector high, Vector (&out)[2]) {
    Vector even;
    Vector odd;
    Zip<uint16_t>(EvenBytesFirst(low), EvenBytesFirst(high), even, odd);
    SwapFields<4>(even, odd);
    SwapFields<2>(even, odd);
    SwapFields<1>(even, odd);
    out[0] = odd;
    out[1] = even;
  }
};

// A byte of a column spreads over three bytes of the key, and as 3 is odd its bits all land in
// different places modulo 8. So permute the bits within each byte, copy the byte three times, and
// keep every third bit.
template <>
struct ZOrderKernel<3> {
  static constexpr size_t kVectors = 1;

  // Half of each key. `z_bits` marks the bits of the last column.
  static HWY_INLINE Vector Weave(Vector x, Vector y, Vector z, Vector copies, uint32_t z_bits) {
    const uint32_t y_bits = z_bits << 1 | (z_bits >> 2 & 1);
    return Select(hn::Set(kWords, z_bits), Shuffle(z, copies),
                  Select(hn::Set(kWords, y_bits), Shuffle(y, copies), Shuffle(x, copies)));
  }

  static HWY_INLINE void Run(const Vector (&in)[3][kVectors], int, uint64_t* keys) {
    alignas(16) static constexpr uint8_t kLow[] = {0, 0, 0, 1, 4,  4,  4,  5,
                                                   8, 8, 8, 9, 12, 12, 12, 13};
    alignas(16) static constexpr uint8_t kHigh[] = {1, 1, 2,  2,  5,  5,  6,  6,
                                                    9, 9, 10, 10, 13, 13, 14, 14};
    const Vector x = SpreadBits<0, 8, 2, 3>(in[0][0]);
    const Vector y = SpreadBits<0, 8, 1, 3>(in[1][0]);
    const Vector z = SpreadBits<0, 8, 0, 3>(in[2][0]);
    StoreHalves(Weave(x, y, z, Repeat(kLow), 0x49249249), Weave(x, y, z, Repeat(kHigh), 0x92492492),
                keys);
  }

  // Tripling a place modulo 8 is its own inverse.
  static HWY_INLINE void Undo(Vector low, Vector high, Vector (&out)[3]) {
    const Vector first = PickBytes<0, 3, 6, -1>(low, high);
    const Vector second = PickBytes<1, 4, 7, -1>(low, high);
    const Vector third = PickBytes<2, 5, -1, -1>(low, high);
    const auto unweave = [&](uint32_t in_first, uint32_t in_second) HWY_ATTR {
      return third ^ ((first ^ third) & hn::Set(kWords, in_first)) ^
             ((second ^ third) & hn::Set(kWords, in_second));
    };
    out[0] = SpreadBits<0, 8, 2, 3>(unweave(0x242424, 0x494949));
    out[1] = SpreadBits<0, 8, 5, 3>(unweave(0x929292, 0x242424));
    out[2] = SpreadBits<0, 8, 0, 3>(unweave(0x494949, 0x929292));
  }
};

// Write a bit's place in its byte as (j2 j1 j0) and its column as (c1 c0). Three rounds of field
// swaps turn the place into (j0 c1 c0), which is its place in byte (j2 j1) of a half of the key.
template <>
struct ZOrderKernel<4> {
  static constexpr size_t kVectors = 2;

  static HWY_INLINE void Run(const Vector (&in)[4][kVectors], int, uint64_t* keys) {
    Vector v[4];
    LAKECURVE_UNROLL for (size_t i = 0; i < 4; ++i) {
      v[3 - i] = TransposeBlocks(in[i][0] | hn::ShiftLeft<16>(in[i][1]));
    }
    SwapFields<1>(v[0], v[1]);
    SwapFields<1>(v[2], v[3]);
    SwapFields<2>(v[0], v[2]);
    SwapFields<2>(v[1], v[3]);
    SwapFields<4>(v[0], v[1]);
    SwapFields<4>(v[2], v[3]);
    const Vector bytes[4] = {v[0], v[2], v[1], v[3]};
    Vector halves[4];
    MergeBytes(bytes, halves);
    StoreHalves(halves[0], halves[1], keys);
    StoreHalves(halves[2], halves[3], keys + kLanes);
  }
};

#if HWY_TARGET == HWY_AVX3
// Two levels of the two-dimensional curve. An index holds the corners (x1 x0 y1 y0) at bit
// `corners_at`, and an entry their two digits at bit `digits_at`. In both, the state takes the two
// bits that are left of the lowest six.
constexpr std::array<uint8_t, 64> TwoLevelTable(int corners_at, int digits_at) {
  std::array<uint8_t, 64> table{};
  for (uint32_t index = 0; index < 64; ++index) {
    const uint32_t corners = index >> corners_at;
    uint32_t state = index >> (corners_at == 0 ? 4 : 0) & 3;
    uint32_t digits = NextDigit2D(corners >> 3 & 1, corners >> 1 & 1, state) << 2;
    digits |= NextDigit2D(corners >> 2 & 1, corners & 1, state);
    table[index] = static_cast<uint8_t>(digits << digits_at | state << (digits_at == 0 ? 4 : 0));
  }
  return table;
}

// A state machine for 64 rows at once, whose whole table is one vector. Each byte of the key takes
// two look-ups, in tables laid out so that neither digits nor state ever need shifting.
template <int kCoordinateBytes>
struct Hilbert2DKernel {
  static constexpr size_t kVectors = 4;

  static HWY_INLINE Vector LookUp(const std::array<uint8_t, 64>& table, Vector indexes) {
    return {_mm512_permutexvar_epi8(indexes.raw, _mm512_loadu_si512(table.data()))};
  }

  // Takes corners in bits 0-3 of `upper` and 2-5 of `lower`, and the state in bits 4-5 of `entry`.
  static HWY_INLINE Vector NextByte(Vector upper, Vector lower, Vector& entry) {
    static constexpr auto kUpper = TwoLevelTable(0, 4);
    static constexpr auto kLower = TwoLevelTable(2, 0);
    const Vector low_nibbles = hn::Set(kWords, 0x0f0f0f0f);
    const Vector first = LookUp(kUpper, Select(low_nibbles, upper, entry));
    entry = LookUp(kLower, Select(hn::Set(kWords, 0x03030303), first, lower));
    return Select(low_nibbles, entry, first);
  }

  static HWY_INLINE void Run(const Vector (&in)[2][kVectors], int bits, uint64_t* keys) {
    Vector x[4];
    Vector y[4];
    SplitBytes<kCoordinateBytes>(in[0], x);
    SplitBytes<kCoordinateBytes>(in[1], y);
    // Each unused level at the top exchanges the axes. Start so that they cancel.
    Vector entry = hn::Set(kWords, bits % 2 == 0 ? 0 : 0x10101010);
    Vector bytes[2][4];
    LAKECURVE_UNROLL for (int j = kCoordinateBytes - 1; j >= 0; --j) {
      SwapFields<2>(y[j], x[j]);  // Now each nibble is the corners of two levels.
      Vector* const out = &bytes[j / 2][j % 2 * 2];
      out[1] = NextByte(hn::ShiftRight<4>(x[j]), hn::ShiftRight<2>(y[j]), entry);
      out[0] = NextByte(x[j], hn::ShiftLeft<2>(y[j]), entry);
    }
    Vector halves[2][4];
    LAKECURVE_UNROLL for (int i = 0; i < kCoordinateBytes / 2; ++i) MergeBytes(bytes[i], halves[i]);
    LAKECURVE_UNROLL for (size_t i = 0; i < 4; ++i) {
      const Vector high = kCoordinateBytes == 4 ? halves[1][i] : hn::Zero(kWords);
      StoreHalves(halves[0][i], high, keys + i * kLanes);
    }
  }
};
#endif

template <typename Kernel, size_t kColumns>
bool RunKernel(const uint32_t* const* column_list, int bits, std::span<uint64_t> keys) {
  constexpr size_t kRows = Kernel::kVectors * kLanes;
  if (keys.size() < kRows) {
    if (Kernel::kVectors < 4) return false;  // Z-order costs less one by one than the padding.
    uint32_t padded[kColumns][kRows] = {};
    const uint32_t* padded_list[kColumns];
    for (size_t i = 0; i < kColumns; ++i) {
      std::copy_n(column_list[i], keys.size(), padded[i]);
      padded_list[i] = padded[i];
    }
    uint64_t padded_keys[kRows];
    const bool fits = RunKernel<Kernel, kColumns>(padded_list, bits, padded_keys);
    std::copy_n(padded_keys, keys.size(), keys.data());
    return fits;
  }

  const uint32_t* columns[kColumns];  // A copy, which the stores cannot alias.
  std::copy_n(column_list, kColumns, columns);
  // The first and last steps overlap their neighbours, so there is no tail, and the stores of all
  // the others are aligned.
  const size_t last = keys.size() - kRows;
  const size_t aligned = (0 - reinterpret_cast<uintptr_t>(keys.data())) % sizeof(Vector) / 8;
  const size_t starts[] = {0, std::min(aligned, last), last, last + 1};
  Vector seen = hn::Zero(kWords);
#pragma GCC unroll 1
  for (size_t part = 0; part < 3; ++part) {
    for (size_t row = starts[part], end = starts[part + 1]; row < end; row += kRows) {
      Vector in[kColumns][Kernel::kVectors];
      LAKECURVE_UNROLL for (size_t i = 0; i < kColumns; ++i) {
        LAKECURVE_UNROLL for (size_t j = 0; j < Kernel::kVectors; ++j) {
          in[i][j] = LoadOnce(columns[i] + row + j * kLanes);
          seen = seen | in[i][j];
        }
      }
      Kernel::Run(in, bits, keys.data() + row);
    }
  }
  return FitsIn(seen, bits);
}

template <size_t kColumns>
bool UndoKernel(std::span<const uint64_t> keys, int bits, uint32_t* const* column_list) {
  if (keys.size() < kLanes) return false;
  uint32_t* columns[kColumns];
  std::copy_n(column_list, kColumns, columns);
  Vector seen = hn::Zero(kWords);
  // Each step loads the keys of the next, which hides the long chain. The last overlaps.
  const auto* const words = reinterpret_cast<const uint32_t*>(keys.data());
  const size_t last = keys.size() - kLanes;
  Vector low;
  Vector high;
  hn::LoadInterleaved2(kWords, words, low, high);
  for (size_t row = 0;;) {
    const size_t next = std::min(row + kLanes, last);
    const Vector halves[] = {low, high};
    hn::LoadInterleaved2(kWords, words + 2 * next, low, high);
    Vector out[kColumns];
    ZOrderKernel<kColumns>::Undo(halves[0], halves[1], out);
    LAKECURVE_UNROLL for (size_t i = 0; i < kColumns; ++i) {
      seen = seen | out[i];
      hn::StoreU(out[i], kWords, columns[i] + row);
    }
    if (row == last) break;
    row = next;
  }
  return FitsIn(seen, bits);
}

bool Decode(Curve curve, std::span<const uint64_t> keys, int bits,
            std::span<uint32_t* const> columns) {
  if (curve != Curve::kZOrder) return false;
  if (columns.size() == 2) return UndoKernel<2>(keys, bits, columns.data());
  return columns.size() == 3 && UndoKernel<3>(keys, bits, columns.data());
}

bool Encode(Curve curve, std::span<const uint32_t* const> columns, int bits,
            std::span<uint64_t> keys) {
  if (curve == Curve::kZOrder) {
    if (columns.size() == 2) return RunKernel<ZOrderKernel<2>, 2>(columns.data(), bits, keys);
    if (columns.size() == 3) return RunKernel<ZOrderKernel<3>, 3>(columns.data(), bits, keys);
    if (columns.size() == 4) return RunKernel<ZOrderKernel<4>, 4>(columns.data(), bits, keys);
  }
#if HWY_TARGET == HWY_AVX3
  if (curve == Curve::kHilbert && columns.size() == 2) {
    return bits <= 16 ? RunKernel<Hilbert2DKernel<2>, 2>(columns.data(), bits, keys)
                      : RunKernel<Hilbert2DKernel<4>, 2>(columns.data(), bits, keys);
  }
#endif
  return false;
}

}  // namespace
}  // namespace lakecurve::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif  // LAKECURVE_VECTOR_TARGET

#if HWY_ONCE
namespace lakecurve::internal {

// Fewer rows cost less one by one (short/* in the benchmarks).
constexpr size_t kMinRows = 8;

bool EncodeDirectly(CpuTarget target, Curve curve, std::span<const uint32_t* const> columns,
                    int bits, std::span<uint64_t> keys) {
  if (target == CpuTarget::kScalar || keys.size() < kMinRows) return false;
  bool (*kernel)(Curve, std::span<const uint32_t* const>, int, std::span<uint64_t>) =
      LAKECURVE_KERNEL_FOR(target, Encode);
  return kernel(curve, columns, bits, keys);
}

bool DecodeDirectly(CpuTarget target, Curve curve, std::span<const uint64_t> keys, int bits,
                    std::span<uint32_t* const> columns) {
  if (target == CpuTarget::kScalar || keys.size() < kMinRows) return false;
  bool (*kernel)(Curve, std::span<const uint64_t>, int, std::span<uint32_t* const>) =
      LAKECURVE_KERNEL_FOR(target, Decode);
  return kernel(curve, keys, bits, columns);
}

}  // namespace lakecurve::internal
#endif  // HWY_ONCE
