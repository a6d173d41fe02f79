// Closes the gaps between words whose bytes take few values, as those of text do.

#ifndef LAKECURVE_SRC_RANK_ALPHABET_H_
#define LAKECURVE_SRC_RANK_ALPHABET_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "lakecurve/base/export.h"

namespace lakecurve::internal {

// The bytes that some words use at each of their leading places. Reading a value's leading bytes as
// a number in that mixed radix makes lower-case names numbers in base 26, and hexadecimal ids in
// base 16.
class LAKECURVE_EXPORT Alphabet {
 public:
  // Gives nothing if the words use nearly every byte. REQUIRES: there is at least one.
  static std::optional<Alphabet> Of(std::span<const uint64_t> words);

  // Writes each value's number. A greater value never has a lesser one, whatever its bytes.
  void Read(std::span<const uint64_t> values, uint64_t* numbers) const;

 private:
  template <size_t kPlaces>
  void Read(std::span<const uint64_t> values, uint64_t* numbers) const;

  // By place, from the last that is read, and by byte: what the lesser bytes in use are worth.
  std::vector<uint64_t> terms_;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_RANK_ALPHABET_H_
