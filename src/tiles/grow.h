// Grows a tree by any rule for its cuts: first into files, and then each file into row groups.

#ifndef LAKECURVE_SRC_TILES_GROW_H_
#define LAKECURVE_SRC_TILES_GROW_H_

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "tiles/sizing.h"
#include "tiles/tree.h"

namespace lakecurve::internal::tiles {

// A cut that has been made: the rows of `left` now come before those of `right`.
struct Fork {
  std::vector<Tree::Step> steps;
  Part left;
  Part right;
};

// Appends a tree's nodes in their stored order. A Rule has
//
//   std::optional<Fork> Cut(const Part& part, const Sizing& sizing, uint32_t tile_total,
//                           Rule::Branch& branch);
//
// which gives nothing if the rows are all equal. The part is one of `tile_total` tiles' worth,
// which sets how much work it gets. Each side goes on with a copy of what it leaves in `branch`.
template <typename Rule>
class Grower {
 public:
  using Branch = typename Rule::Branch;

  Grower(Rule& rule, Tree& tree) : rule_(rule), tree_(tree) {}

  void AddFiles(uint32_t row_count, const Branch& root) {
    const Part files = {{0, row_count}, 0, tree_.shape.file_count};
    Add(files, {{files, tree_.shape.size_tolerance}, true}, root);
  }

 private:
  // A file has few values in each column, so its row groups need this much room to end between two.
  static constexpr double kMinRowGroupTolerance = 0.15;

  struct Stage {
    Sizing sizing;
    bool makes_files;
  };

  void AddRowGroups(Rows rows, const Branch& branch) {
    const Part groups = {rows, 0, tree_.shape.row_groups_per_file};
    const double tolerance = tree_.shape.size_tolerance;
    Add(groups, {{groups, tolerance == 0 ? 0 : std::max(tolerance, kMinRowGroupTolerance)}, false},
        branch);
  }

  void Add(const Part& part, const Stage& stage, Branch branch) {
    if (part.tile_count == 1) {
      if (stage.makes_files) AddRowGroups(part.rows, branch);
      return;
    }
    Tree::Node& node = tree_.nodes.emplace_back();
    if (part.rows.size() < 2) return;
    const Shape& shape = tree_.shape;
    std::optional<Fork> fork = rule_.Cut(
        part, stage.sizing, stage.makes_files ? shape.file_count : tree_.tile_count(), branch);
    if (!fork) return;
    node = {std::move(fork->steps),
            fork->left.tile_count * (stage.makes_files ? shape.row_groups_per_file : 1)};
    Add(fork->left, stage, branch);
    Add(fork->right, stage, branch);
  }

  Rule& rule_;
  Tree& tree_;
};

}  // namespace lakecurve::internal::tiles

#endif  // LAKECURVE_SRC_TILES_GROW_H_
