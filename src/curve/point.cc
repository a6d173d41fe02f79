#include "curve/point.h"

#include <algorithm>

#include "absl/container/inlined_vector.h"
#include "curve/scalar.h"

namespace lakecurve::internal {
namespace {

// Translates the lowest `levels` levels of `key`, and leaves `state` below them.
uint64_t Walk(Direction direction, uint64_t key, size_t n, int levels, HilbertState& state) {
  uint64_t result = 0;
  for (int level = levels - 1; level >= 0; --level) {
    const auto in = static_cast<uint32_t>(key >> level * n) & ((1U << n) - 1);
    const uint32_t out = direction == Direction::kToHilbert ? state.Digit(in) : state.Corner(in);
    state.Descend(direction == Direction::kToHilbert ? out : in);
    result = result << n | out;
  }
  return result;
}

}  // namespace

// States are numbered as they are first reached.
template <size_t kColumns, Direction kDirection>
HilbertTable<kColumns, kDirection>::HilbertTable() : entries_() {
  absl::InlinedVector<HilbertState, kStates> states = {HilbertState(kColumns)};
  for (size_t index = 0; index < states.size() << kStepBits; ++index) {
    HilbertState state = states[index >> kStepBits];
    const uint64_t output = Walk(kDirection, index, kColumns, kStepBits / kColumns, state);
    const size_t next = std::ranges::find(states, state) - states.begin();
    if (next == states.size()) states.push_back(state);
    entries_[index] = static_cast<uint16_t>(next << kStepBits | output);
  }
}

template HilbertTable<2, Direction::kToHilbert>::HilbertTable();
template HilbertTable<3, Direction::kToHilbert>::HilbertTable();
template HilbertTable<4, Direction::kToHilbert>::HilbertTable();
template HilbertTable<2, Direction::kToZOrder>::HilbertTable();
template HilbertTable<3, Direction::kToZOrder>::HilbertTable();
template HilbertTable<4, Direction::kToZOrder>::HilbertTable();

uint64_t TranslateByLevel(Direction direction, uint64_t key, size_t column_count, int bits) {
  if (column_count == 1) return key;
  HilbertState state(column_count);
  return Walk(direction, key, column_count, bits, state);
}

}  // namespace lakecurve::internal
