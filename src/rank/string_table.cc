#include "rank/string_table.h"

#include <algorithm>
#include <bit>

#include "base/bytes.h"

namespace lakecurve::internal {
namespace {

constexpr size_t kSlotsPerString = 16;
constexpr size_t kSketchedBytes = 24;

}  // namespace

// The loads overlap instead of running past the end, so most sizes share a path.
inline StringTable::Sketch StringTable::Sketch::Of(std::string_view text) {
  const char* const bytes = text.data();
  const size_t size = text.size();
  if (size < 4) return {{LoadPrefix(bytes, size), 0, 0}, size};
  if (size > kSketchedBytes) {
    const auto eight = [&](size_t at) { return Load<uint64_t>(bytes + at); };
    return {{eight(size / 2 - 4), eight(size - 16), eight(size - 8)}, size};
  }
  const auto four = [&](size_t at) { return uint64_t{Load<uint32_t>(bytes + std::min(at, size - 4))}; };
  return {{four(0) << 32 | four(4), four(8) << 32 | four(12), four(16) << 32 | four(size)}, size};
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
  }
}

RowList StringTable::Find(std::span<const std::string> strings,
                          std::span<const std::string_view> values, uint32_t* out) const {
  const int shift = shift_;
  const uint16_t* const slots = slots_.data();
  const Sketch* const sketches = sketches_.data();
  RowList missed;
  for (size_t row = 0; row < values.size(); ++row) {
    const Sketch sketch = Sketch::Of(values[row]);
    const uint32_t number = slots[sketch.Hash() >> shift];
    const Sketch& known = sketches[number];
    uint64_t difference = sketch.size ^ known.size;
    for (size_t w = 0; w < 3; ++w) difference |= sketch.words[w] ^ known.words[w];
    if (sketch.size > kSketchedBytes && difference == 0) difference = values[row] != strings[number];
    out[row] = number + 1;
    missed.AddIf(difference != 0, row);
  }
  return missed;
}

}  // namespace lakecurve::internal
