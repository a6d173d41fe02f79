#include "rank/string_table.h"

#include <algorithm>
#include <bit>

#include "base/pieces.h"
#include "base/vectorized.h"

namespace lakecurve::internal {
namespace {

constexpr size_t kSlotsPerString = 16;

}  // namespace

inline StringTable::Sketch StringTable::Sketch::Of(std::string_view text) {
  const char* const bytes = text.data();
  const size_t size = text.size();
  if (size < 4) return {{LoadPrefix(bytes, size), 0, 0}, size};
  if (size > kMaxQuadBytes) {
    const auto eight = [&](size_t at) { return Load<uint64_t>(bytes + at); };
    return {{eight(size / 2 - 4), eight(size - 16), eight(size - 8)}, size};
  }
  const auto four = [&](size_t i) { return uint64_t{Load<uint32_t>(bytes + QuadPlace(size, i))}; };
  return {{four(0) << 32 | four(1), four(2) << 32 | four(3), four(4) << 32 | four(5)}, size};
}

inline uint64_t StringTable::Sketch::Hash() const {
  return (words[0] + size) * 0x9e3779b97f4a7c15 + words[1] * 0xbf58476d1ce4e5b9 +
         words[2] * 0x94d049bb133111eb;
}

StringTable::StringTable(std::span<const std::string> strings)
    : shift_(std::countl_zero(uint64_t{kSlotsPerString} * strings.size())),
      slots_(size_t{1} << (64 - shift_)) {
  for (const std::string& text : strings) {
    slots_[Sketch::Of(text).Hash() >> shift_] = sketches_.size();
    sketches_.push_back(Sketch::Of(text));
    has_long_string_ |= text.size() > kMaxQuadBytes;
  }
}

RowList StringTable::Find(std::span<const std::string> strings,
                          std::span<const std::string_view> values, uint32_t* out) const {
  uint8_t missed[kBlockRows];
  Vectorized(
      [=, shift = shift_, slots = slots_.data(), known = sketches_.data(), missed = &missed[0]] {
        for (size_t row = 0; row < values.size(); ++row) {
          const Sketch sketch = Sketch::Of(values[row]);
          const uint32_t number = slots[sketch.Hash() >> shift];
          uint64_t difference = sketch.size ^ known[number].size;
          for (size_t w = 0; w < 3; ++w) difference |= sketch.words[w] ^ known[number].words[w];
          out[row] = number + 1;
          missed[row] = difference != 0;
        }
      });
  for (size_t row = 0; has_long_string_ && row < values.size(); ++row) {
    if (missed[row] == 0) missed[row] = !SameBytes(values[row], strings[out[row] - 1].data());
  }
  return RowList(values.size(), [&](size_t row) { return missed[row]; });
}

}  // namespace lakecurve::internal
