// The tree that is trained on queries. The cut that saves most at once is often not the one that
// leads to the best tiles. So at each node the best few are played out to the last tile, greedily
// and on a few of its rows, and the one that ends cheapest is made.

#include <algorithm>
#include <bit>
#include <memory>
#include <numeric>
#include <optional>
#include <tuple>
#include <vector>

#include "learn/cost.h"
#include "learn/demand.h"
#include "learn/space.h"
#include "rank/dense_ranks.h"
#include "tiles/fit.h"
#include "tiles/greedy.h"
#include "tiles/grow.h"
#include "tiles/ordered_rows.h"

namespace lakecurve::internal::tiles {
namespace {

static_assert(kMaxColumns <= learn::kMaxColumns);

// The constants are tuned on the learned and quality benchmarks.
constexpr uint32_t kWindows = 32;
constexpr uint32_t kOffersAColumn = 3;
constexpr uint32_t kTrialWindows = 12;
constexpr uint64_t kTrialRowsATile = 96;
constexpr uint64_t kMinTrialRows = 4096;
constexpr double kMinTrialTolerance = 0.01;  // Equal tiles of the real rows are not of a few.
constexpr size_t kMaxTrials = 32;
// Trials a node, times tiles, times columns. A larger tree has fewer trials, and in the end none.
constexpr size_t kMaxWork = 1 << 17;

class TrainedRule {
 public:
  struct Branch {
    std::shared_ptr<const learn::Demand> demand;  // Within the parent's box.
    ColumnSet columns;                            // Those that vary in it.
    uint32_t depth;
  };

  TrainedRule(Batch sample, Tree& tree, std::pmr::memory_resource* memory)
      : sample_(sample),
        space_(memory),
        rows_(memory),
        drawn_(memory),
        trial_(memory),
        greedy_(kWindows, kOffersAColumn, memory),
        hasty_(kTrialWindows, 1, memory) {
    std::vector<DenseRanks> ranks;
    for (const ColumnView& column : sample) {
      ranks.push_back(RankDensely(column, memory));
      tree.AddColumn(column, ranks.back());
      space_.AddColumn(column, ranks.back());
    }
    rows_.Sort(space_.points(), ranks);
  }

  Branch Root(const QueryBoxes& queries, uint32_t tile_count) const {
    return {std::make_shared<learn::Demand>(learn::Locate(queries, space_, tile_count)),
            space_.whole().Varying(), 0};
  }

  std::optional<Fork> Cut(const Part& part, const Sizing& sizing, uint32_t tile_total,
                          Branch& branch) {
    if (branch.columns == 0) return std::nullopt;
    learn::Box box = learn::Box::Empty();
    for (const uint32_t row : rows_.list(std::countr_zero(branch.columns), part.rows)) {
      box.Include(space_.points()[row]);
    }
    branch = {std::make_shared<learn::Demand>(learn::Within(*branch.demand, box)), box.Varying(),
              branch.depth + 1};
    const learn::CostModel model(*branch.demand);
    float price = 0;
    model.Price({&box, 1}, {&price, 1});
    std::span<Offer> offers =
        greedy_.Offers(rows_, model, part, sizing, branch.columns,
                       static_cast<double>(price) * part.rows.size(), branch.depth);
    if (offers.empty()) return std::nullopt;

    std::ranges::stable_sort(offers, std::greater(), &Offer::score);
    offers = offers.first(std::min(offers.size(), TrialCount(part, tile_total)));
    const Offer& best =
        offers.size() == 1 ? offers[0] : BestInTheEnd(offers, model, part, sizing, branch);
    Fork fork{StepsOf(best, part)};
    std::tie(fork.left, fork.right) = part.Divide(best.position, best.left_tiles);
    rows_.Divide(part.rows, best.column, best.position, branch.columns);
    return fork;
  }

 private:
  size_t TrialCount(const Part& part, uint32_t tile_total) const {
    if (part.tile_count <= 2) return 1;
    return std::clamp<size_t>(kMaxWork / (size_t{tile_total} * sample_.size()), 1, kMaxTrials);
  }

  const Offer& BestInTheEnd(std::span<const Offer> offers, const learn::CostModel& model,
                            const Part& part, const Sizing& sizing, const Branch& branch) {
    const uint32_t row_count = std::min<uint64_t>(
        part.rows.size(), std::max(kMinTrialRows, kTrialRowsATile * part.tile_count));
    drawn_.DrawFrom(rows_, part.rows, row_count, branch.columns);
    const Part whole = {{0, row_count}, 0, part.tile_count};
    const double share = static_cast<double>(row_count) / part.rows.size();
    const Sizing scaled = {
        {{0, static_cast<uint32_t>(share * sizing.whole.rows.size())}, 0, sizing.whole.tile_count},
        std::max(sizing.tolerance, kMinTrialTolerance)};

    const Offer* best = offers.data();
    double least = INFINITY;
    for (const Offer& offer : offers) {
      Offer first = offer;
      first.position = rows_.CountDrawn(rows_.list(offer.column, part.rows).first(offer.position));
      for (double& cost : first.costs) cost *= share;
      trial_.CopyFrom(drawn_);
      const double cost = PlayOut(first, model, whole, scaled, branch.depth);
      if (cost < least) std::tie(best, least) = std::pair(&offer, cost);
    }
    return *best;
  }

  // The cost of the tiles that `offer` and greedy cuts after it make of a part of trial_.
  double PlayOut(const Offer& offer, const learn::CostModel& model, const Part& part,
                 const Sizing& sizing, uint32_t depth) {
    const auto [left, right] = part.Divide(offer.position, offer.left_tiles);
    const ColumnSet needed = (left.tile_count > 1 ? offer.varying[0] : 0) |
                             (right.tile_count > 1 ? offer.varying[1] : 0);
    if (needed != 0) trial_.Divide(part.rows, offer.column, offer.position, needed);
    double total = 0;
    for (size_t i = 0; const Part& side : {left, right}) {
      const double cost = offer.costs[i];
      const ColumnSet columns = offer.varying[i++];
      std::span<const Offer> offers;
      if (side.tile_count > 1 && side.rows.size() > 1) {
        offers = hasty_.Offers(trial_, model, side, sizing, columns, cost, depth + 1);
      }
      total += offers.empty() ? cost
                              : PlayOut(std::ranges::max(offers, {}, &Offer::score), model, side,
                                        sizing, depth + 1);
    }
    return total;
  }

  // Compares the rows on either side of the cut in the order of its list.
  std::vector<Tree::Step> StepsOf(const Offer& offer, const Part& part) const {
    const std::span<const uint32_t> list = rows_.list(offer.column, part.rows);
    std::vector<uint32_t> columns(sample_.size());
    std::iota(columns.begin(), columns.end(), 0);
    std::rotate(columns.begin(), columns.begin() + offer.column,
                columns.begin() + offer.column + 1);
    std::vector<Tree::Step> steps;
    for (const uint32_t column : columns) {
      steps.push_back({column, ValueAt(sample_[column], list[offer.position])});
      if (ValueAt(sample_[column], list[offer.position - 1]) != steps.back().value) break;
    }
    return steps;
  }

  Batch sample_;
  learn::Space space_;
  OrderedRows rows_;
  OrderedRows drawn_;  // Some rows of the node that is being cut.
  OrderedRows trial_;  // A copy of those for one trial to divide.
  Greedy greedy_;
  Greedy hasty_;  // For trials.
};

}  // namespace

Tree Train(Batch sample, const Shape& shape, const QueryBoxes& queries,
           std::pmr::memory_resource* memory) {
  Tree tree{.shape = shape};
  TrainedRule rule(sample, tree, memory);
  Grower(rule, tree).AddFiles(sample[0].size(), rule.Root(queries, tree.tile_count()));
  return tree;
}

}  // namespace lakecurve::internal::tiles
