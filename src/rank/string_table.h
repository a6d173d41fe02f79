// Finds the strings that are themselves boundaries, as all are in a column of few values.

#ifndef LAKECURVE_SRC_RANK_STRING_TABLE_H_
#define LAKECURVE_SRC_RANK_STRING_TABLE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "column/row_list.h"

namespace lakecurve::internal {

// A hash table with one probe. A string that loses its slot to another is simply missed.
class StringTable {
 public:
  // A column that fills the 16,384 buckets of a two-column key has values that are no boundary.
  static constexpr size_t kMaxStrings = 16'000;

  // REQUIRES: 1 to kMaxStrings strings.
  explicit StringTable(std::span<const std::string> strings);

  // Writes 1 plus the number of each value that is found, and returns the other rows. `strings` are
  // those that the table was made from. REQUIRES: at most kBlockRows values.
  RowList Find(std::span<const std::string> strings, std::span<const std::string_view> values,
               uint32_t* out) const;

 private:
  // Equal sketches mean equal strings, up to 24 bytes.
  struct alignas(32) Sketch {
    static Sketch Of(std::string_view text);
    uint64_t Hash() const;

    std::array<uint64_t, 3> words;
    size_t size;
  };

  bool has_long_string_ = false;
  int shift_;                     // From a hash to its slot.
  std::vector<uint16_t> slots_;   // Each is the number of some string.
  std::vector<Sketch> sketches_;  // By string.
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_RANK_STRING_TABLE_H_
