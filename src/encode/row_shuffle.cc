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

void WriteChunks(std::span<const RowShuffle::Chunk> chunks, const char* const* numbers,
                 size_t row_count, char* out) {
  constexpr size_t kGroups = RowShuffle::kRowsAtOnce / 16;
  const hn::Full128<uint8_t> d;
  const size_t row_bytes = chunks.size();
  for (size_t next = 0; next < row_count; next += RowShuffle::kRowsAtOnce) {
    const size_t row = std::min(next, row_count - RowShuffle::kRowsAtOnce);  // The last overlaps.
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
          sums[g] = sums[g] ^ hn::TableLookupBytesOr0(hn::LoadU(d, from + g * 16 * size), order);
        }
      }
      LAKECURVE_UNROLL for (size_t g = 0; g < kGroups; ++g)
          hn::StoreU(sums[g], d, to + g * 16 * row_bytes);
      to += 16;
    }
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
    // It reads nothing past the sixteenth value.
    chunk.steps.push_back(
        {.field = field, .value_bytes = size, .first = std::min(row * size, 16 * size - 16)});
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
    for (size_t row = 0; row < 16; ++row) {
      const size_t marker = row * row_bytes + skip;
      shuffle.chunks[marker / 16].constant[marker % 16] = FieldFormat::kValueMarker;
      for (size_t byte = 0; byte < size; ++byte) {
        const size_t at = marker + size - byte;
        Chunk& chunk = shuffle.chunks[at / 16];
        chunk.constant[at % 16] = fields[c].flipped_bits() >> 8 * byte;
        Step& step = StepFor(chunk, c, size, row, byte);
        step.order[at % 16] = row * size + byte - step.first;
      }
    }
  }
  return shuffle;
}

void RowShuffle::Write(CpuTarget target, const char* const* numbers, size_t row_count,
                       char* out) const {
  void (*kernel)(std::span<const Chunk>, const char* const*, size_t, char*) =
      LAKECURVE_KERNEL_FOR(target, WriteChunks);
  kernel(chunks, numbers, row_count, out);
}

}  // namespace lakecurve::internal
#endif  // HWY_ONCE
