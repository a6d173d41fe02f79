#include "tiles/greedy.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "base/equal_parts.h"
#include "base/vectorized.h"

namespace lakecurve::internal::tiles {
namespace {

using learn::Point;

// Under so many cuts, the rest fall near the middle, which bounds the depth and the work.
constexpr uint32_t kMaxLopsidedDepth = 48;

// A cut among ties leaves a value on both sides. A larger part has edges enough between values.
constexpr uint32_t kMostTilesForTies = 8;

constexpr int kBestRating = 255;
// A cut that misses a whole number of tiles by half of one may force cuts among ties further down.
// It needs some 16 times the queries' ends to be tried, and loses this share of its score.
constexpr float kRatingOffset = 16;
constexpr double kMissCost = 0.04;

// How many rows `tile_count` tiles may have, more or fewer than their share. A large part uses only
// some of the tolerance, and so leaves room for the cuts within it.
double Slack(const Sizing& sizing, uint32_t tile_count) {
  constexpr double kUsed = 0.7;
  return sizing.tolerance * sizing.tile_rows() * (kUsed * tile_count + 1 - kUsed);
}

double Entropy(double share) {
  return -share * std::log2(share) - (1 - share) * std::log2(1 - share);
}

}  // namespace

Greedy::Greedy(uint32_t window_count, uint32_t offers_a_column, std::pmr::memory_resource* memory)
    : window_count_(window_count),
      offers_a_column_(offers_a_column),
      ratings_(memory),
      sides_(2 * (window_count + outermost_.size())),
      prices_(sides_.size()) {}

std::span<Offer> Greedy::Offers(const OrderedRows& rows, const learn::CostModel& model,
                                const Part& part, const Sizing& sizing, ColumnSet columns,
                                double cost, uint32_t depth) {
  offers_.clear();
  const Freedom first = part.tile_count > kMostTilesForTies ? kBetweenValues : kAmongTies;
  for (int next = first; next <= kAnySize && offers_.empty(); ++next) {
    const auto freedom = static_cast<Freedom>(next);
    RatePositions(part, sizing, depth > kMaxLopsidedDepth, freedom);
    for (const uint32_t column : learn::Members(columns)) {
      const std::span<const uint32_t> list = rows.list(column, part.rows);
      FindPlaces(rows.points(), list, column, model, freedom);
      if (places_.empty()) continue;
      GatherBoxes(rows.points(), list);
      model.Price(std::span(sides_).first(2 * places_.size()), prices_);
      const size_t runs = std::min<size_t>(offers_a_column_, places_.size());
      for (size_t run = 0; run < runs; ++run) {
        offers_.push_back(BestPlace(column, EqualEnd(places_.size(), runs, run),
                                    EqualEnd(places_.size(), runs, run + 1), part, sizing, cost));
      }
    }
  }
  return offers_;
}

// The nearer to a whole number of tiles, the better.
void Greedy::RatePositions(const Part& part, const Sizing& sizing, bool is_deep, Freedom freedom) {
  const uint32_t row_count = part.rows.size();
  const uint32_t tile_count = part.tile_count;
  ratings_.assign(row_count, freedom == kAnySize ? 1 : 0);
  const Balance balance(part, sizing);
  const double own_rows = static_cast<double>(row_count) / tile_count;
  const uint32_t least = is_deep ? std::max(tile_count / 4, 1U) : 1;
  outermost_ = {balance.IdealPosition(least), balance.IdealPosition(tile_count - least)};
  for (uint32_t left = least; left + least <= tile_count; ++left) {
    const uint32_t right = tile_count - left;
    const double ideal = balance.IdealPosition(left);
    const double by_left = left * sizing.tile_rows();
    const double by_right = row_count - right * sizing.tile_rows();
    const double first = std::max({by_left - Slack(sizing, left), by_right - Slack(sizing, right),
                                   (left - 0.5) * own_rows, 1.0});
    const double last = std::min({by_left + Slack(sizing, left), by_right + Slack(sizing, right),
                                  (left + 0.5) * own_rows, row_count - 1.0});
    for (auto position = static_cast<uint32_t>(std::ceil(first)); position <= last; ++position) {
      const double miss = std::min(std::abs(position - ideal) / own_rows, 0.5);
      ratings_[position] = static_cast<uint8_t>(2 + (kBestRating - 3) * (1 - 2 * miss));
    }
    ratings_[static_cast<uint32_t>(ideal)] = kBestRating;
  }
}

void Greedy::FindPlaces(const Point* points, std::span<const uint32_t> list, size_t column,
                        const learn::CostModel& model, Freedom freedom) {
  places_.clear();
  const uint32_t windows = std::min<size_t>(window_count_, list.size() - 1);
  for (uint32_t window = 1, begin = 1; window <= windows; ++window) {
    const Rows span = {begin,
                       static_cast<uint32_t>(1 + EqualEnd(list.size() - 1, windows, window))};
    uint32_t place = BestEdge(points, list, column, model, span);
    if (place == 0 && freedom != kBetweenValues) {
      place = BestTie(points, list, span, freedom == kAnySize ? 1 : kBestRating);
    }
    if (place != 0) places_.push_back(place);
    begin = span.end;
  }

  // Values that are asked for may be too rare to fill a tile. At either end of the column, they
  // can still be kept to one.
  for (const uint32_t place : outermost_) {
    const bool is_first = place == outermost_[0];
    const learn::Code outer = points[is_first ? list.front() : list.back()][column];
    const learn::Code inner = points[list[place]][column];
    if (model.EndsBetween(column, std::min(outer, inner), std::max(outer, inner)) == 0 ||
        BestTie(points, list, {place, place + 1}, kBestRating) == 0) {
      continue;
    }
    const auto next = std::ranges::lower_bound(places_, place);
    if (next == places_.end() || *next != place) places_.insert(next, place);
  }
}

// The edge between values at which most queries end for its rating, or 0.
uint32_t Greedy::BestEdge(const Point* points, std::span<const uint32_t> list, size_t column,
                          const learn::CostModel& model, Rows window) const {
  uint32_t best = 0;
  std::pair<float, uint8_t> best_merit(0, 0);
  const learn::Code last = points[list[window.end - 1]][column];
  learn::Code below = points[list[window.begin - 1]][column];
  for (uint32_t position = window.begin; below != last; ++position) {
    const learn::Code above = points[list[position]][column];
    if (const uint8_t rating = ratings_[position]; above != below && rating != 0) {
      const std::pair merit(model.EndsBetween(column, below, above) * (rating + kRatingOffset),
                            rating);
      if (merit > best_merit) std::tie(best, best_merit) = std::pair(position, merit);
    }
    below = above;
  }
  return best;
}

// The best rated place between rows that differ in any column, or 0.
uint32_t Greedy::BestTie(const Point* points, std::span<const uint32_t> list, Rows window,
                         int least_rating) const {
  uint32_t best = 0;
  for (uint32_t position = window.begin; position < window.end; ++position) {
    if (ratings_[position] < least_rating || points[list[position - 1]] == points[list[position]]) {
      continue;
    }
    best = position;
    least_rating = ratings_[position] + 1;
  }
  return best;
}

// The sides' real boxes, in all columns, so that a cut gets credit for those that follow its own.
void Greedy::GatherBoxes(const Point* points, std::span<const uint32_t> list) {
  Vectorized([=, places = std::span(places_), sides = sides_.data()] {
    const auto box_of = [&](size_t begin, size_t end) {
      learn::Box box = learn::Box::Empty();
      for (size_t i = begin; i < end; ++i) box.Include(points[list[i]]);
      return box;
    };
    learn::Box left = box_of(0, places[0]);
    for (size_t i = 0; i < places.size(); ++i) {
      sides[2 * i] = left;
      sides[2 * i + 1] = box_of(places[i], i + 1 < places.size() ? places[i + 1] : list.size());
      left.Include(sides[2 * i + 1]);
    }
    for (size_t i = places.size() - 1; i-- > 0;) sides[2 * i + 1].Include(sides[2 * i + 3]);
  });
}

// A lopsided cut uses little of the tree's depth, so it can win with a small saving.
Offer Greedy::BestPlace(uint32_t column, size_t first, size_t end, const Part& part,
                        const Sizing& sizing, double cost) const {
  const Balance balance(part, sizing);
  Offer best{.score = -INFINITY};
  size_t best_place = 0;
  for (size_t i = first; i < end; ++i) {
    const uint32_t position = places_[i];
    const double left = static_cast<double>(prices_[2 * i]) * position;
    const double right = static_cast<double>(prices_[2 * i + 1]) * (part.rows.size() - position);
    const uint32_t left_tiles = balance.TilesBefore(position);
    double score = (cost - left - right) / std::sqrt(Entropy(1.0 * position / part.rows.size()));
    score -= std::abs(score) * kMissCost * (kBestRating - ratings_[position]) / kBestRating;
    if (score <= best.score) continue;
    best = {column, position, left_tiles, score, {left, right}};
    best_place = i;
  }
  for (const size_t side : {0, 1}) best.varying[side] = sides_[2 * best_place + side].Varying();
  return best;
}

}  // namespace lakecurve::internal::tiles
