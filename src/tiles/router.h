// Finds the tiles of rows.

#ifndef LAKECURVE_SRC_TILES_ROUTER_H_
#define LAKECURVE_SRC_TILES_ROUTER_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "column/block.h"
#include "rank/boundary_search.h"
#include "tiles/tree.h"

namespace lakecurve::internal::tiles {

// A Tree compiled to tests of the form `word >= threshold`. A column's word is its ordinal where
// that decides every test, and otherwise its boundary index among the values that the tree names.
// Immutable, and Route does not allocate.
class Router {
 public:
  using Words = uint64_t[kMaxColumns / 2 * kBlockRows];

  explicit Router(const Tree& tree);

  // Of file << std::bit_width(row_groups_per_file - 1) | row group. At least 1.
  int key_bits() const { return key_bits_; }

  // Writes the keys of up to kBlockRows rows. `block` and `words` are working memory.
  void Route(Batch rows, Block& block, Words& words, std::span<uint64_t> keys) const;

 private:
  // A target is the number of a test, or kLeaf plus a key.
  static constexpr uint32_t kLeaf = uint32_t{1} << 31;

  struct Test {
    uint64_t threshold;
    uint32_t first_word;              // Of its column.
    std::array<uint32_t, 2> targets;  // If the word is below the threshold, and if not.
  };
  class Compiler;

  void ReadWords(Batch rows, size_t begin, size_t size, Block& block, Words& words) const;
  void Descend(const Words& words, std::span<uint64_t> keys) const;

  size_t rows_at_once_;                                  // As many as there are words for.
  std::vector<std::optional<BoundarySearch>> searches_;  // By column; unset for ordinals.
  std::vector<Test> tests_;
  uint32_t root_ = kLeaf;
  uint32_t sure_steps_ = 0;  // No row reaches a leaf in fewer.
  int key_bits_ = 1;
};

}  // namespace lakecurve::internal::tiles

#endif  // LAKECURVE_SRC_TILES_ROUTER_H_
