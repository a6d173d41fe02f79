// Turns strings into words that mostly decide their order, so that integer code can search them.

#ifndef LAKECURVE_SRC_RANK_HEADS_H_
#define LAKECURVE_SRC_RANK_HEADS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/pieces.h"

namespace lakecurve::internal {

// A string's head is the seven bytes that follow a shared prefix, padded with zeros, and then how
// many bytes follow the prefix, up to 8:
//
//   prefix "http://"    "http://a.io"      61 2e 69 6f 00 00 00 | 04
//                       "http://example"   65 78 61 6d 70 6c 65 | 07
//                       "http://examples"  65 78 61 6d 70 6c 65 | 08
//
// A string that sorts before or after all those with the prefix has the least or greatest head.
// So a < b implies head(a) <= head(b), and equal heads mean equal strings unless IsCut.
class Heads {
 public:
  Heads() = default;
  // For strings that mostly lie between these two.
  Heads(std::string_view least, std::string_view greatest)
      : prefix_(least.begin(), std::ranges::mismatch(least, greatest).in1) {}

  static constexpr uint64_t kNoHead = 9;

  static bool IsCut(uint64_t head) { return (head & 0xff) >= 8 || head == 0; }

  [[gnu::always_inline]] uint64_t Of(std::string_view text) const {
    if (!HasPrefix(text)) return text < prefix_ ? 0 : UINT64_MAX;
    return OfRest(text.data() + prefix_.size(), text.size() - prefix_.size());
  }

  void OfEach(std::span<const std::string_view> texts, uint64_t* heads) const {
    if (prefix_.empty()) {
      for (const std::string_view text : texts) *heads++ = OfRest(text.data(), text.size());
    } else {
      for (const std::string_view text : texts) *heads++ = Of(text);
    }
  }

 private:
  static uint64_t OfRest(const char* rest, size_t size) {
    return (LoadPrefix(rest, size) & ~uint64_t{0xff}) | std::min<size_t>(size, 8);
  }

  [[gnu::always_inline]] bool HasPrefix(std::string_view text) const {
    return text.size() >= prefix_.size() && SameBytes(prefix_, text.data());
  }

  std::string prefix_;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_RANK_HEADS_H_
