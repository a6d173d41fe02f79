// Closes the gaps between words whose bytes take few values, as those of text do.

#ifndef LAKECURVE_SRC_RANK_ALPHABET_H_
#define LAKECURVE_SRC_RANK_ALPHABET_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "lakecurve/base/export.h"

namespace lakecurve::internal {

// The bytes that some words use at each of their eight places. A word is *spelled* if it uses only
// those. Counting the spelled words up to a value is then reading it as a number in mixed radix:
// lower-case names become numbers in base 26, and hexadecimal ids in base 16. For a spelled word w
// and any value v, w <= v exactly if Count(w) <= Count(v).
class LAKECURVE_EXPORT Alphabet {
 public:
  // Gives nothing if the words use nearly every byte.
  static std::optional<Alphabet> Of(std::span<const uint64_t> words);

  // For each value, how many spelled words are at or below it.
  void Count(std::span<const uint64_t> values, uint64_t* out) const;

 private:
  // By place, from the lowest, and by byte: the spelled words that the lesser bytes account for.
  std::vector<uint64_t> terms_;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_RANK_ALPHABET_H_
