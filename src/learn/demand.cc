#include "learn/demand.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <tuple>
#include <utility>

#include "learn/background.h"
#include "learn/boxes.h"
#include "learn/widen.h"

namespace lakecurve::internal::learn {
namespace {

// Pricing a box takes time in proportion to the arms, and more teach a layout nothing.
constexpr double kMaxArmsInAll = 2048;

// Nothing if no row of the sample lies near it.
std::optional<Box> LocateBox(const QueryBoxes& queries, size_t box, const Space& space) {
  Box arm = space.whole();
  for (size_t c = 0; c < space.column_count(); ++c) {
    const auto [lower, upper, admits_null, admits_values] = Side::Of(queries, c, box);
    if (!admits_values) {
      if (!space.has_null(c)) return std::nullopt;
      arm.high[c] = arm.low[c];
    } else if (!admits_null) {
      const auto codes = space.Locate(c, lower, upper);
      if (!codes) return std::nullopt;
      std::tie(arm.low[c], arm.high[c]) = *codes;
    }
  }
  return arm;
}

// Whether every box that meets `inner` meets `outer`.
bool Covers(const Box& outer, const Box& inner) {
  bool covers = true;
  for (size_t c = 0; c < kMaxColumns; ++c) {
    covers &= outer.low[c] <= inner.low[c];
    covers &= inner.high[c] <= outer.high[c];
  }
  return covers;
}

// Keeps the order of the others.
void AddArm(const Box& arm, std::vector<Box>& arms) {
  if (std::ranges::any_of(arms, [&](const Box& other) { return Covers(other, arm); })) return;
  std::erase_if(arms, [&](const Box& other) { return Covers(arm, other); });
  arms.push_back(arm);
}

// Neighbours tend to be alike, so each run of them gives way to its hull.
std::vector<Box> AtMost(size_t count, std::vector<Box> arms) {
  if (arms.size() <= count) return arms;
  std::vector<Box> hulls(count, Box::Empty());
  for (size_t i = 0; i < arms.size(); ++i) hulls[i * count / arms.size()].Include(arms[i]);
  return hulls;
}

std::vector<Request> LocateAll(const QueryBoxes& queries, const Space& space) {
  std::vector<Request> requests;
  double total = 0;
  ForEachQuery(queries, [&](size_t first_box, size_t end_box, double weight) {
    if (weight == 0) return;
    Request request{.weight = weight};
    for (size_t box = first_box; box < end_box; ++box) {
      if (const auto arm = LocateBox(queries, box, space)) AddArm(*arm, request.arms);
      if (request.arms.size() > 4 * kMaxArms) request.arms = AtMost(kMaxArms, request.arms);
    }
    request.arms = AtMost(kMaxArms, std::move(request.arms));
    if (request.arms.empty()) return;
    total += weight;
    requests.push_back(std::move(request));
  });
  for (Request& request : requests) request.weight /= total;
  return requests;
}

// Light requests give their weight to one of every few. They are sorted, so it is one like them.
void Thin(std::vector<Request>& requests) {
  double arm_count = 0;
  double weighted_arms = 0;
  for (const Request& request : requests) {
    arm_count += static_cast<double>(request.arms.size());
    weighted_arms += request.weight * static_cast<double>(request.arms.size());
  }
  if (arm_count <= kMaxArmsInAll) return;
  const double least_weight = weighted_arms / kMaxArmsInAll;
  double owed = least_weight / 2;
  for (Request& request : requests) {
    if (request.weight >= least_weight) continue;
    owed += request.weight;
    request.weight = owed >= least_weight ? least_weight : 0;
    owed -= request.weight;
  }
  std::erase_if(requests, [](const Request& request) { return request.weight == 0; });
}

// False if the two do not meet.
bool Clip(const Box& region, Box& arm) {
  bool meets = true;
  for (size_t c = 0; c < kMaxColumns; ++c) {
    meets &= arm.low[c] <= region.high[c];
    meets &= region.low[c] <= arm.high[c];
    arm.low[c] = std::max<Code>(+arm.low[c], +region.low[c]);
    arm.high[c] = std::min<Code>(+arm.high[c], +region.high[c]);
  }
  return meets;
}

bool Precedes(const Request& a, const Request& b) {
  return std::ranges::lexicographical_compare(a.arms, b.arms, [](const Box& x, const Box& y) {
    return std::memcmp(&x, &y, sizeof(Box)) < 0;
  });
}

}  // namespace

Demand Locate(const QueryBoxes& queries, const Space& space, size_t part_count, double caution) {
  Demand demand{Widen(LocateAll(queries, space), space), space.whole()};
  AddBackground(space.column_count(), part_count, caution, demand);
  demand = Within(demand, demand.region);
  Thin(demand.requests);
  return demand;
}

Demand Within(const Demand& demand, const Box& region) {
  std::vector<Request> clipped;
  for (const Request& request : demand.requests) {
    std::vector<Box> arms;
    for (Box arm : request.arms) {
      if (Clip(region, arm)) AddArm(arm, arms);
    }
    if (!arms.empty() && arms[0] != region) clipped.push_back({std::move(arms), request.weight});
  }
  std::ranges::stable_sort(clipped, Precedes);
  std::vector<Request> merged;
  for (Request& request : clipped) {
    if (!merged.empty() && merged.back().arms == request.arms) {
      merged.back().weight += request.weight;
    } else {
      merged.push_back(std::move(request));
    }
  }
  return {std::move(merged), region, demand.background};
}

}  // namespace lakecurve::internal::learn
