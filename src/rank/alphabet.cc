#include "rank/alphabet.h"

#include <array>
#include <bitset>

#include "base/bytes.h"

namespace lakecurve::internal {
namespace {

// Added to the term of a byte that is not in use. It is above every number, and eight of it fit.
constexpr uint64_t kForeign = uint64_t{1} << 60;

// Five places are read if they give this many numbers for each word, as letters do; else all eight.
constexpr size_t kFewPlaces = 5;
constexpr uint64_t kNumbersPerWord = 512;

}  // namespace

std::optional<Alphabet> Alphabet::Of(std::span<const uint64_t> words) {
  std::array<std::bitset<256>, 8> used;
  uint64_t few_places_hold = 1;
  for (size_t place = 0; place < 8; ++place) {
    for (const uint64_t word : words) used[place].set(word >> 8 * place & 0xff);
    if (used[place].count() > 128) used[place].set();  // The others would turn up in the values.
    if (place >= 8 - kFewPlaces) few_places_hold *= used[place].count();
  }
  Alphabet alphabet;
  uint64_t weight = 1;
  for (const std::bitset<256>& bytes :
       std::span(used).last(few_places_hold >= kNumbersPerWord * words.size() ? kFewPlaces : 8)) {
    if (weight >= kForeign / bytes.count()) return std::nullopt;
    uint64_t below = 0;
    for (size_t byte = 0; byte < bytes.size(); ++byte) {
      alphabet.terms_.push_back(bytes[byte] ? below : below + kForeign);
      if (bytes[byte]) below += weight;
    }
    weight = below;
  }
  return alphabet;
}

void Alphabet::Read(std::span<const uint64_t> values, uint64_t* numbers) const {
  terms_.size() == 256 * kFewPlaces ? Read<kFewPlaces>(values, numbers) : Read<8>(values, numbers);
}

template <size_t kPlaces>
void Alphabet::Read(std::span<const uint64_t> values, uint64_t* numbers) const {
  const uint64_t* const terms = terms_.data();
  for (size_t i = 0; i < values.size(); ++i) {
    const auto term = [&](size_t place) {
      return terms[256 * place + Load<uint8_t>(&values[i], 8 - kPlaces + place)];
    };
    uint64_t number = 0;
#pragma GCC unroll 8
    for (size_t place = 0; place < kPlaces; ++place) number += term(place);
    if (number >= kForeign) [[unlikely]] {
      // A foreign byte counts as the next one in use, and those after it as the least.
      number = 0;
      for (size_t place = kPlaces - 1; number < kForeign; --place) number += term(place);
      number -= kForeign;
    }
    numbers[i] = number;
  }
}

}  // namespace lakecurve::internal
