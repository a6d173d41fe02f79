#include "encode/row_shuffle.h"

#include <algorithm>

#include "base/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "encode/row_shuffle.cc"
#include "hwy/foreach_target.h"
// Headers that are compiled for each target come after that one.
#include "hwy/highway.h"

#if LAKECURVE_VECTOR_TARGET
HWY_BEFORE_NAMESPACE();
namespace lakecurve::internal::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr size_t kGroupRows = RowShuffle::kGroupRows;

// Several groups share the cost of reading the steps.
template <size_t kGroups>
void WriteGroups(std::span<const RowShuffle::Chunk> chunks, const char* const* numbers, size_t row,
                 char* out) {
  const hn::FixedTag<uint8_t, kGroupRows> d;
  const size_t row_bytes = chunks.size();
  auto* to = reinterpret_cast<uint8_t*>(out + row * row_bytes);
  for (const RowShuffle::Chunk& chunk : chunks) {
    hn::Vec<decltype(d)> sums[kGroups];
    LAKECURVE_UNROLL for (auto& sum : sums) sum = hn::LoadU(d, chunk.constant.data());
    for (const RowShuffle::Step& step : chunk.steps) {
      const auto order = hn::LoadU(d, step.order.data());
      const size_t size = step.value_bytes;
      const auto* from =
          reinterpret_cast<const uint8_t*>(numbers[step.field]) + row * size + step.first;
      LAKECURVE_UNROLL for (size_t g = 0; g < kGroups; ++g) {
        sums[g] = sums[g] ^
                  hn::TableLookupBytesOr0(hn::LoadDup128(d, from + g * kGroupRows * size), order);
      }
    }
    LAKECURVE_UNROLL for (size_t g = 0; g < kGroups; ++g)
        hn::StoreU(sums[g], d, to + g * kGroupRows * row_bytes);
    to += kGroupRows;
  }
}

template <size_t kGroups = 8>
void WriteFrom(size_t row, std::span<const RowShuffle::Chunk> chunks, const char* const* numbers,
               size_t row_count, char* out) {
  for (; row + kGroups * kGroupRows <= row_count; row += kGroups * kGroupRows) {
    WriteGroups<kGroups>(chunks, numbers, row, out);
  }
  if constexpr (kGroups > 1) {
    WriteFrom<kGroups / 2>(row, chunks, numbers, row_count, out);
  } else if (row < row_count) {
    WriteGroups<1>(chunks, numbers, row_count - kGroupRows, out);  // It overlaps the one before.
  }
}

}  // namespace
}  // namespace lakecurve::internal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif  // LAKECURVE_VECTOR_TARGET

#if HWY_ONCE
namespace lakecurve::internal {
namespace {

// The step of `chunk` that can reach byte `byte` of a field's value in row `row`.
RowShuffle::Step& StepFor(RowShuffle::Chunk& chunk, uint32_t field, uint32_t size, uint32_t row,
                          uint32_t byte) {
  const bool reaches = !chunk.steps.empty() && chunk.steps.back().field == field &&
                       row * size + byte < chunk.steps.back().first + 16;
  if (!reaches) {
    // It reads nothing past the group's last value.
    chunk.steps.push_back(
        {.field = field,
         .value_bytes = size,
         .first = std::min<uint32_t>(row * size, RowShuffle::kGroupRows * size - 16)});
    chunk.steps.back().order.fill(0x80);
  }
  return chunk.steps.back();
}

}  // namespace

std::optional<RowShuffle> RowShuffle::For(std::span<const FieldFormat> fields) {
  size_t row_bytes = 0;
  for (const FieldFormat& field : fields) {
    if (!field.is_number() || field.width != field.type_bytes) return std::nullopt;
    row_bytes += field.min_size();
  }
  if (row_bytes > kMaxRowBytes) return std::nullopt;

  RowShuffle shuffle{std::vector<Chunk>(row_bytes)};
  for (size_t c = 0, skip = 0; c < fields.size(); skip += fields[c++].min_size()) {
    const size_t size = fields[c].width;
    for (size_t row = 0; row < kGroupRows; ++row) {
      const size_t marker = row * row_bytes + skip;
      shuffle.chunks[marker / kGroupRows].constant[marker % kGroupRows] = FieldFormat::kValueMarker;
      for (size_t byte = 0; byte < size; ++byte) {
        const size_t at = marker + size - byte;
        Chunk& chunk = shuffle.chunks[at / kGroupRows];
        chunk.constant[at % kGroupRows] = fields[c].flipped_bits() >> 8 * byte;
        Step& step = StepFor(chunk, c, size, row, byte);
        step.order[at % kGroupRows] = row * size + byte - step.first;
      }
    }
  }
  return shuffle;
}

void RowShuffle::Write(CpuTarget target, const char* const* numbers, size_t row_count,
                       char* out) const {
  void (*kernel)(size_t, std::span<const Chunk>, const char* const*, size_t, char*) =
      LAKECURVE_KERNEL_FOR(target, WriteFrom<>);
  kernel(0, chunks, numbers, row_count, out);
}

}  // namespace lakecurve::internal
#endif  // HWY_ONCE
