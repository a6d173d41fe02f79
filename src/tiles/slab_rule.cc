#include "tiles/slab_rule.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace lakecurve::internal::tiles {
namespace {

// The factor that makes the clamped counts multiply to `product`. Between two factors at which some
// count meets a limit, the product is a power of the factor.
double CommonFactor(std::span<const uint32_t> columns, const ByColumn& extents,
                    const ByColumn& caps, double product) {
  const auto product_at = [&](double factor) {
    double result = 1;
    for (const uint32_t c : columns) result *= std::clamp(factor * extents[c], 1.0, caps[c]);
    return result;
  };
  double factor = 0;
  for (const uint32_t c : columns) {
    for (const double limit : {1 / extents[c], caps[c] / extents[c]}) {
      if (limit > factor && product_at(limit) <= product) factor = limit;
    }
  }
  const auto growing = std::ranges::count_if(columns, [&](uint32_t c) {
    return 1 / extents[c] <= factor && factor < caps[c] / extents[c];
  });
  if (growing == 0) return 2 * factor;
  return factor * std::pow(product / product_at(factor), 1.0 / static_cast<double>(growing));
}

}  // namespace

void Marginals::AddColumn(std::span<const uint32_t> counts) {
  std::pmr::vector<uint32_t>& below = rows_below_.emplace_back(counts.size() + 1);
  std::partial_sum(counts.begin(), counts.end(), below.begin() + 1);
}

Slabs::Slabs(const Marginals& marginals, const Box& box, const ByColumn& weights,
             uint32_t tile_count)
    : tile_count_(tile_count) {
  ByColumn extents;
  ByColumn caps;
  for (uint32_t c = 0; c < marginals.column_count(); ++c) {
    if (box[c].min == box[c].max) continue;
    columns_[column_count_++] = c;
    extents[c] = weights[c] * marginals.Extent(c, box[c]);
    caps[c] = box[c].max - box[c].min + 1;
  }
  const double factor = CommonFactor(columns(), extents, caps, tile_count);

  // A column that is to have a slab for each value goes first, while a tile more or less on one
  // side hardly changes the sizes.
  ByColumn needs;
  for (const uint32_t c : columns()) {
    counts_[c] = std::clamp(factor * extents[c], 1.0, caps[c]);
    needs[c] = counts_[c] == caps[c] ? kMaxTiles * (1 + 1 / caps[c]) : factor * extents[c];
  }
  std::sort(
      columns_.begin(), columns_.begin() + static_cast<ptrdiff_t>(column_count_),
      [&](uint32_t a, uint32_t b) { return std::pair(needs[a], b) > std::pair(needs[b], a); });
}

Aim Slabs::Middle(uint32_t column, double slab_count) const {
  const uint32_t slabs = RoundWithin(slab_count, 2, tile_count_);
  const uint32_t left_slabs = slabs / 2;
  return {column, RoundWithin(1.0 * tile_count_ * left_slabs / slabs, 1, tile_count_ - 1)};
}

Aim Slabs::Best() const { return Middle(columns_[0], counts_[columns_[0]]); }

Cut MakeCut(Points& points, const Part& part, const Box& box, const Slabs& slabs, Aim aim,
            const Sizing& sizing) {
  std::array<uint32_t, kMaxColumns> order = {aim.column};
  std::ranges::remove_copy(slabs.columns(), order.begin() + 1, aim.column);
  const Balance balance(part, sizing);
  const uint32_t ideal = balance.IdealPosition(aim.left_tiles);

  Cut best;
  uint32_t best_position = 0;
  double best_miss = INFINITY;
  Cut trial;
  Rows tied = {0,
               part.rows.size()};  // The rows that equal the one at `ideal` in all trial's steps.
  for (const uint32_t column : std::span(order).first(slabs.columns().size())) {
    const RankRun run =
        points.Find(part.rows, trial.steps(), column, box[column], ideal - tied.begin);
    const Rows equal = {tied.begin + run.rows_below, tied.begin + run.rows_below + run.row_count};
    RankStep& step = trial.step_array[trial.step_count++];
    std::array edges = {std::pair(equal.begin, run.rank), std::pair(equal.end, run.rank + 1)};
    if (equal.end - ideal < ideal - equal.begin) std::swap(edges[0], edges[1]);
    for (const auto& [position, rank] : edges) {
      if (position == tied.begin || position == tied.end) continue;
      const double miss = position == ideal ? 0 : balance.Miss(position);
      if (miss >= best_miss || best_miss <= sizing.tolerance) continue;
      step = {column, rank};
      best = trial;
      best_position = position;
      best_miss = miss;
    }
    if (best_miss <= sizing.tolerance) break;
    step = {column, run.rank};
    tied = equal;
  }

  points.Partition(part.rows, best.steps());
  const uint32_t left =
      best_position == ideal ? aim.left_tiles : balance.TilesBefore(best_position);
  std::tie(best.left, best.right) = part.Divide(best_position, left);
  return best;
}

}  // namespace lakecurve::internal::tiles
