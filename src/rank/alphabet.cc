#include "rank/alphabet.h"

#include <bitset>

#include "base/bytes.h"

namespace lakecurve::internal {
namespace {

// Added to the term of a byte that is not in use. It is above every count, and eight of it fit.
constexpr uint64_t kForeign = uint64_t{1} << 60;

}  // namespace

std::optional<Alphabet> Alphabet::Of(std::span<const uint64_t> words) {
  Alphabet alphabet;
  uint64_t weight = 1;
  for (int place = 0; place < 8; ++place) {
    std::bitset<256> used;
    for (const uint64_t word : words) used.set(word >> 8 * place & 0xff);
    if (used.count() > 128) used.set();  // The few that are missing would turn up in the values.
    if (used.none() || weight >= kForeign / used.count()) return std::nullopt;
    uint64_t below = 0;
    for (size_t byte = 0; byte < used.size(); ++byte) {
      alphabet.terms_.push_back(used[byte] ? below : below + kForeign);
      if (used[byte]) below += weight;
    }
    weight = below;
  }
  return alphabet;
}

void Alphabet::Count(std::span<const uint64_t> values, uint64_t* out) const {
  const uint64_t* const terms = terms_.data();
  for (size_t i = 0; i < values.size(); ++i) {
    const auto term = [&](size_t place) {
      return terms[256 * place + Load<uint8_t>(&values[i], place)];
    };
    uint64_t count = 1;
#pragma GCC unroll 8
    for (size_t place = 0; place < 8; ++place) count += term(place);
    if (count >= kForeign) [[unlikely]] {
      // No spelled word goes on from a foreign byte, so the bytes after it do not matter.
      count = 0;
      for (size_t place = 7; count < kForeign; --place) count += term(place);
      count -= kForeign;
    }
    out[i] = count;
  }
}

}  // namespace lakecurve::internal
