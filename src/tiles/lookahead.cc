#include "tiles/lookahead.h"

#include <algorithm>
#include <cmath>

#include "base/equal_parts.h"

namespace lakecurve::internal::tiles {
namespace {

// The constants are tuned on the quality benchmark.
constexpr uint32_t kRowsPerTile = 48;
constexpr uint32_t kMinRows = 768;
constexpr double kExtraTolerance = 0.1;  // So few rows have coarse edges.
constexpr double kMinGain = 0.01;        // Less is mostly noise.
constexpr uint32_t kMinTilesToTune = 8;
constexpr int kMaxTuningSteps = 6;

// The work grows as tiles times columns squared. Past this much, one tile of a trial stands for
// several real ones.
constexpr uint64_t kMaxWork = 1 << 14;

}  // namespace

Lookahead::Lookahead(const Marginals& marginals, const ByColumn& weights,
                     std::pmr::memory_resource* memory)
    : marginals_(marginals), extent_costs_(weights), drawn_(memory), points_(memory) {}

std::optional<Aim> Lookahead::Plan(const Points& points, const Part& part, const Sizing& sizing,
                                   uint32_t tile_total, ByColumn& weights) {
  const uint64_t columns = points.column_count();
  const uint64_t scale = PartsNeeded(tile_total * columns * columns, kMaxWork);
  const uint32_t tile_count = part.tile_count / scale;
  if (columns == 1 || tile_count < (scale == 1 ? 2 : kMinTilesToTune)) return std::nullopt;

  const uint32_t row_count =
      std::min(part.rows.size(), std::max(kMinRows, kRowsPerTile * tile_count));
  drawn_.DrawFrom(points, part.rows, row_count);
  sizing_ = {{{0, row_count}, 0, tile_count}, sizing.tolerance + kExtraTolerance};
  box_ = drawn_.BoxOf(sizing_.whole.rows);

  constexpr double kFactors[] = {4, 2, 1.41};
  std::span<const double> factors = kFactors;
  if (part.tile_count < tile_total)
    factors = factors.subspan(1, tile_count < kMinTilesToTune ? 0 : 1);
  const double cost = TuneWeights(factors, weights);
  std::optional<Aim> aim = ChooseAim(weights, cost);
  if (aim) aim->left_tiles = EqualEnd(part.tile_count, tile_count, aim->left_tiles);
  return aim;
}

// Returns the cost under the weights that it ends with.
double Lookahead::TuneWeights(std::span<const double> factors, ByColumn& weights) {
  double best = Try(weights, std::nullopt);
  const auto improves = [&](size_t column, double factor) {
    ByColumn changed = weights;
    changed[column] *= factor;
    const double cost = Try(changed, std::nullopt);
    if (cost >= best * (1 - kMinGain)) return false;
    best = cost;
    weights = changed;
    return true;
  };
  // Of two columns, raising one is lowering the other.
  const size_t column_count = marginals_.column_count() == 2 ? 1 : marginals_.column_count();
  for (const double factor : factors) {
    for (size_t column = 0; column < column_count; ++column) {
      for (const double way : {factor, 1 / factor}) {
        int steps = 0;
        while (steps < kMaxTuningSteps && improves(column, way)) ++steps;
        if (steps > 0) break;
      }
    }
  }
  return best;
}

std::optional<Aim> Lookahead::ChooseAim(const ByColumn& weights, double cost) {
  const uint32_t tile_count = sizing_.whole.tile_count;
  const Slabs slabs(marginals_, box_, weights, tile_count);
  if (slabs.columns().empty()) return std::nullopt;

  std::vector<Aim> tried = {slabs.Best()};
  std::optional<Aim> best;
  cost *= 1 - kMinGain;
  const auto consider = [&](Aim aim) {
    if (std::ranges::find(tried, aim) != tried.end()) return;
    tried.push_back(aim);
    if (const double found = Try(weights, aim); found < cost) {
      cost = found;
      best = aim;
    }
  };
  for (const uint32_t column : slabs.columns()) {
    consider(slabs.Middle(column, std::floor(slabs.count(column))));
    consider(slabs.Middle(column, std::ceil(slabs.count(column))));
    for (const uint32_t eighths : {1, 2, 4, 6, 7}) {
      consider({column, std::clamp((tile_count * eighths + 4) / 8, 1U, tile_count - 1)});
    }
  }
  return best;
}

double Lookahead::Try(const ByColumn& weights, std::optional<Aim> first) {
  const Part& whole = sizing_.whole;
  points_.DrawFrom(drawn_, whole.rows, whole.rows.size());
  return PlayOut(whole, weights, first);
}

double Lookahead::PlayOut(const Part& part, const ByColumn& weights, std::optional<Aim> first) {
  const Box box = points_.BoxOf(part.rows);
  if (part.tile_count > 1) {
    const Slabs slabs(marginals_, box, weights, part.tile_count);
    if (!slabs.columns().empty()) {
      const Cut cut = MakeCut(points_, part, box, slabs, first ? *first : slabs.Best(), sizing_);
      const double left = PlayOut(cut.left, weights, std::nullopt);
      return left + PlayOut(cut.right, weights, std::nullopt);
    }
  }
  double cost = 0;
  for (size_t c = 0; c < marginals_.column_count(); ++c) {
    cost += extent_costs_[c] * marginals_.Extent(c, box[c]);
  }
  return cost * part.tile_count;
}

}  // namespace lakecurve::internal::tiles
