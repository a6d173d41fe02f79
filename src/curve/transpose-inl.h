// Moves bits and bytes between vectors. Included once for each vector target (base/simd.h).
//
// Only StoreHalves crosses 128-bit blocks, so the rest behaves alike at every vector width.

#if defined(LAKECURVE_SRC_CURVE_TRANSPOSE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef LAKECURVE_SRC_CURVE_TRANSPOSE_INL_H_
#undef LAKECURVE_SRC_CURVE_TRANSPOSE_INL_H_
#else
#define LAKECURVE_SRC_CURVE_TRANSPOSE_INL_H_
#endif

#include <cstddef>
#include <cstdint>

#include "base/simd.h"
#include "hwy/highway.h"

#if LAKECURVE_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lakecurve::internal::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Data passes between functions as 32-bit lanes, whatever it means.
inline constexpr hn::ScalableTag<uint32_t> kWords;
inline constexpr hn::ScalableTag<uint8_t> kBytes;
using Vector = hn::Vec<hn::ScalableTag<uint32_t>>;
inline constexpr size_t kLanes = hn::MaxLanes(kWords);

// g++ would load the words again for each use, which is slow while their line is still on its way
// from the second-level cache (zorder/2x32).
HWY_INLINE Vector LoadOnce(const uint32_t* words) {
  Vector loaded = hn::LoadU(kWords, words);
#ifdef __x86_64__
  asm("" : "+v"(loaded.raw));
#endif
  return loaded;
}

// The bits of `yes` where `mask` is set, and those of `no` elsewhere.
HWY_INLINE Vector Select(Vector mask, Vector yes, Vector no) {
#if HWY_TARGET == HWY_AVX3
  return hn::IfVecThenElse(mask, yes, no);  // One ternary-logic instruction.
#else
  return no ^ (mask & (yes ^ no));
#endif
}

// Byte i of each block of the result is byte indexes[i] of that block of `bytes`, or zero if
// that index has its top bit set.
HWY_INLINE Vector Shuffle(Vector bytes, Vector indexes) {
  return hn::BitCast(
      kWords, hn::TableLookupBytesOr0(hn::BitCast(kBytes, bytes), hn::BitCast(kBytes, indexes)));
}

// Sixteen bytes, repeated in every block. REQUIRES: `bytes` is aligned to 16.
HWY_INLINE Vector Repeat(const uint8_t* bytes) {
  return hn::BitCast(kWords, hn::LoadDup128(kBytes, bytes));
}

// Alternates the Lane-sized pieces of `a` and `b`. `low` takes the lower half of each block.
template <typename Lane>
HWY_INLINE void Zip(Vector a, Vector b, Vector& low, Vector& high) {
  const hn::ScalableTag<Lane> d;
  low = hn::BitCast(kWords, hn::InterleaveLower(d, hn::BitCast(d, a), hn::BitCast(d, b)));
  high = hn::BitCast(kWords, hn::InterleaveUpper(d, hn::BitCast(d, a), hn::BitCast(d, b)));
}

// Seeing each byte as pairs of kWidth-bit fields, trades the upper field of each pair in `a` for
// the lower field of the same pair in `b`.
template <int kWidth>
HWY_INLINE void SwapFields(Vector& a, Vector& b) {
  const Vector lower = hn::Set(kWords, UINT32_MAX / ((1U << kWidth) + 1));
#if HWY_TARGET == HWY_AVX3
  const Vector down = hn::ShiftRight<kWidth>(a);
  a = Select(lower, a, hn::ShiftLeft<kWidth>(b));
  b = Select(lower, down, b);
#else
  const Vector change = (hn::ShiftRight<kWidth>(a) ^ b) & lower;
  a = a ^ hn::ShiftLeft<kWidth>(change);
  b = b ^ change;
#endif
}

#if HWY_TARGET == HWY_AVX3
// Highway 1.0 rotates only by a template argument.
HWY_INLINE Vector RotateLeft(Vector words, size_t bits) {
  return bits == 0 ? words : Vector{_mm512_rolv_epi32(words.raw, hn::Set(kWords, bits).raw)};
}
#endif

// At every byte position, moves bit j of vector i to bit i of vector j, for eight vectors. It is
// its own inverse.
HWY_INLINE void TransposeBits(const Vector* in, size_t in_stride, Vector* out, size_t out_stride) {
  Vector v[8];
#if HWY_TARGET == HWY_AVX3
  // Skew the rows of the matrix, rotate each column by its number, and skew back: 38 instructions.
  // Bits stray into the next byte on the way, but all come home.
  LAKECURVE_UNROLL for (size_t i = 0; i < 8; ++i) v[i] = RotateLeft(in[i * in_stride], i);
  LAKECURVE_UNROLL for (size_t distance = 1; distance < 8; distance *= 2) {
    const Vector staying = hn::Set(kWords, UINT32_MAX / ((1U << distance) + 1));
    Vector moved[8];
    LAKECURVE_UNROLL for (size_t i = 0; i < 8; ++i) {
      moved[i] = Select(staying, v[i], v[(i + distance) % 8]);
    }
    LAKECURVE_UNROLL for (size_t i = 0; i < 8; ++i) v[i] = moved[i];
  }
  LAKECURVE_UNROLL for (size_t j = 0; j < 8; ++j) out[j * out_stride] =
      RotateLeft(v[(8 - j) % 8], (32 - j) % 32);
#else
  // Warren, Hacker's Delight, 7-3.
  LAKECURVE_UNROLL for (size_t i = 0; i < 8; ++i) v[i] = in[i * in_stride];
  LAKECURVE_UNROLL for (size_t i = 0; i < 4; ++i) SwapFields<1>(v[2 * i], v[2 * i + 1]);
  LAKECURVE_UNROLL for (size_t i = 0; i < 4; ++i) SwapFields<2>(v[i + (i & 2)], v[i + (i & 2) + 2]);
  LAKECURVE_UNROLL for (size_t i = 0; i < 4; ++i) SwapFields<4>(v[i], v[i + 4]);
  LAKECURVE_UNROLL for (size_t i = 0; i < 8; ++i) out[i * out_stride] = v[i];
#endif
}

// In each block, lists the Lane-sized values of `a` and then those of `b`, at half their width.
// Values that do not fit give anything.
template <typename Lane>
HWY_INLINE Vector Narrow(Vector a, Vector b) {
#if HWY_TARGET == HWY_AVX3
  return {sizeof(Lane) == 4 ? _mm512_packus_epi32(a.raw, b.raw)
                            : _mm512_packus_epi16(a.raw, b.raw)};
#elif HWY_TARGET == HWY_AVX2
  return {sizeof(Lane) == 4 ? _mm256_packus_epi32(a.raw, b.raw)
                            : _mm256_packus_epi16(a.raw, b.raw)};
#else
  const hn::ScalableTag<hwy::UnsignedFromSize<sizeof(Lane) / 2>> d;  // A vector is one block.
  return hn::BitCast(kWords, hn::ConcatEven(d, hn::BitCast(d, b), hn::BitCast(d, a)));
#endif
}

// Moves byte j of word i to byte i of word j, within each block.
HWY_INLINE Vector TransposeBlocks(Vector words) {
  alignas(16) static constexpr uint8_t kOrder[] = {0, 4, 8,  12, 1, 5, 9,  13,
                                                   2, 6, 10, 14, 3, 7, 11, 15};
  return Shuffle(words, Repeat(kOrder));
}

// Lists the even bytes of each block, and then its odd ones.
HWY_INLINE Vector EvenBytesFirst(Vector bytes) {
  alignas(16) static constexpr uint8_t kOrder[] = {0, 2, 4, 6, 8, 10, 12, 14,
                                                   1, 3, 5, 7, 9, 11, 13, 15};
  return Shuffle(bytes, Repeat(kOrder));
}

// Gathers byte j of every word of four vectors into bytes[j], for j below kCount. Each block lists
// the four words of words[0], then those of words[1], and so on. Higher bytes must be zero, which
// lets narrow words share a shuffle.
template <int kCount>
HWY_INLINE void SplitBytes(const Vector (&words)[4], Vector (&bytes)[4]) {
  if constexpr (kCount == 1) {
    bytes[0] = Narrow<uint16_t>(Narrow<uint32_t>(words[0], words[1]),
                                Narrow<uint32_t>(words[2], words[3]));
  } else if constexpr (kCount == 2) {
    Zip<uint64_t>(EvenBytesFirst(Narrow<uint32_t>(words[0], words[1])),
                  EvenBytesFirst(Narrow<uint32_t>(words[2], words[3])), bytes[0], bytes[1]);
  } else {
    Vector pairs[4];
    Zip<uint32_t>(TransposeBlocks(words[0]), TransposeBlocks(words[1]), pairs[0], pairs[1]);
    Zip<uint32_t>(TransposeBlocks(words[2]), TransposeBlocks(words[3]), pairs[2], pairs[3]);
    Zip<uint64_t>(pairs[0], pairs[2], bytes[0], bytes[1]);
    Zip<uint64_t>(pairs[1], pairs[3], bytes[2], bytes[3]);
  }
}

// The inverse of SplitBytes<4>.
HWY_INLINE void MergeBytes(const Vector (&bytes)[4], Vector (&words)[4]) {
  Vector pairs[4];
  Zip<uint8_t>(bytes[0], bytes[1], pairs[0], pairs[1]);
  Zip<uint8_t>(bytes[2], bytes[3], pairs[2], pairs[3]);
  Zip<uint16_t>(pairs[0], pairs[2], words[0], words[1]);
  Zip<uint16_t>(pairs[1], pairs[3], words[2], words[3]);
}

// Writes kLanes 64-bit values, given their halves.
HWY_INLINE void StoreHalves(Vector low, Vector high, uint64_t* out) {
  auto* words = reinterpret_cast<uint32_t*>(out);
#if HWY_TARGET == HWY_AVX3
  // Two shuffles, where Highway 1.0's StoreInterleaved2 takes six.
  const Vector lower =
      Vector{_mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23)};
  const Vector upper = lower + hn::Set(kWords, 8);
  hn::StoreU(Vector{_mm512_permutex2var_epi32(low.raw, lower.raw, high.raw)}, kWords, words);
  hn::StoreU(Vector{_mm512_permutex2var_epi32(low.raw, upper.raw, high.raw)}, kWords,
             words + kLanes);
#else
  hn::StoreInterleaved2(low, high, kWords, words);
#endif
}

// Whether `bits` bits hold every lane. REQUIRES: bits >= 0.
HWY_INLINE bool FitsIn(Vector words, int bits) {
  return bits >= 32 || hn::AllTrue(kWords, hn::ShiftRightSame(words, bits) == hn::Zero(kWords));
}

}  // namespace lakecurve::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif  // LAKECURVE_VECTOR_TARGET

#endif  // LAKECURVE_SRC_CURVE_TRANSPOSE_INL_H_
