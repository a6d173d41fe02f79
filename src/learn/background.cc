#include "learn/background.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "base/random.h"

namespace lakecurve::internal::learn {
namespace {

// The two kinds' weights beside a log that reads kWideShare of the rows or more. Beside a narrower
// one they weigh less in proportion, or what they read would outweigh all that it does.
constexpr double kEqualityWeight = 0.05;
constexpr double kFragmentWeight = 0.2;
constexpr double kWideShare = 0.25;

// How many columns matter: as many as would be used as evenly if each had the same use.
double EffectiveColumns(const Demand& demand) {
  std::array<double, kMaxColumns> uses{};
  for (const auto& [arms, weight] : demand.requests) {
    for (const size_t c : Members(arms[0].NarrowerThan(demand.region))) uses[c] += weight;
  }
  const double total = std::accumulate(uses.begin(), uses.end(), 0.0);
  return total == 0
             ? 1
             : total * total / std::inner_product(uses.begin(), uses.end(), uses.begin(), 0.0);
}

// Of the rows, if those columns were cut into an even grid.
double RoughShareRead(const Demand& demand, size_t part_count) {
  const double cell = std::pow(static_cast<double>(part_count), -1 / EffectiveColumns(demand));
  double read = 0;
  double total = 0;
  for (const auto& [arms, weight] : demand.requests) {
    double share = 0;
    for (const Box& arm : arms) {
      double volume = 1;
      for (const size_t c : Members(arm.NarrowerThan(demand.region))) {
        volume *= std::min(std::max(arm.high[c] - arm.low[c], 0) / double{kMaxCode} + cell, 1.0);
      }
      share += volume;
    }
    read += weight * std::min(share, 1.0);
    total += weight;
  }
  return total == 0 ? 1 : read / total;
}

}  // namespace

void AddBackground(size_t column_count, size_t part_count, double caution, Demand& demand) {
  const double scale = caution * std::min(RoughShareRead(demand, part_count) / kWideShare, 1.0);
  demand.background = scale * kEqualityWeight / static_cast<double>(column_count);
  std::vector<Request>& requests = demand.requests;
  Random random(0);
  for (size_t i = 0, count = requests.size(); i < count; ++i) {
    const Box arm = requests[i].arms[random.Below(requests[i].arms.size())];
    const ColumnSet limited = arm.NarrowerThan(demand.region);
    if (std::popcount(limited) < 2) continue;
    const double weight = scale * kFragmentWeight * requests[i].weight / std::popcount(limited);
    for (const size_t c : Members(limited)) {
      Box fragment = demand.region;
      fragment.low[c] = arm.low[c];
      fragment.high[c] = arm.high[c];
      requests.push_back({{fragment}, weight});
    }
  }
}

}  // namespace lakecurve::internal::learn
