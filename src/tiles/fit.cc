#include "tiles/fit.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "rank/dense_ranks.h"
#include "tiles/grow.h"
#include "tiles/lookahead.h"
#include "tiles/points.h"
#include "tiles/slab_rule.h"

namespace lakecurve::internal::tiles {
namespace {

class WeightedRule {
 public:
  using Branch = ByColumn;  // The slab rule's weights, as tuned on the way down.

  WeightedRule(Batch sample, const ByColumn& weights, Tree& tree, std::pmr::memory_resource* memory)
      : sample_(sample),
        points_(memory),
        marginals_(memory),
        lookahead_(marginals_, weights, memory) {
    for (const ColumnView& column : sample) {
      DenseRanks dense = RankDensely(column, memory);
      tree.AddColumn(column, dense);
      points_.AddColumn(dense.ranks);
      marginals_.AddColumn(dense.counts);
      example_rows_.push_back(std::move(dense.example_rows));
    }
  }

  std::optional<Fork> Cut(const Part& part, const Sizing& sizing, uint32_t tile_total,
                          ByColumn& weights) {
    const std::optional<Aim> aim = lookahead_.Plan(points_, part, sizing, tile_total, weights);
    const Box box = points_.BoxOf(part.rows);
    const Slabs slabs(marginals_, box, weights, part.tile_count);
    if (slabs.columns().empty()) return std::nullopt;

    const tiles::Cut cut = MakeCut(points_, part, box, slabs, aim ? *aim : slabs.Best(), sizing);
    Fork fork{.left = cut.left, .right = cut.right};
    for (const auto [column, rank] : cut.steps()) {
      fork.steps.push_back({column, ValueAt(sample_[column], example_rows_[column][rank])});
    }
    return fork;
  }

 private:
  Batch sample_;
  Points points_;
  Marginals marginals_;
  Lookahead lookahead_;
  std::vector<std::pmr::vector<uint32_t>> example_rows_;  // By column and rank.
};

}  // namespace

Tree Fit(Batch sample, const Shape& shape, std::span<const double> weights,
         std::pmr::memory_resource* memory) {
  ByColumn by_column{};
  std::ranges::copy(weights, by_column.begin());
  Tree tree{.shape = shape};
  WeightedRule rule(sample, by_column, tree, memory);
  Grower(rule, tree).AddFiles(sample[0].size(), by_column);
  return tree;
}

}  // namespace lakecurve::internal::tiles
