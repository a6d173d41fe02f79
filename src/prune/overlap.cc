// Bounds do not say where in its range a container's rows lie. Spreading them evenly fails on skew
// and has no meaning for strings. Instead we put them on the peaks: the places where a range begins
// and the next event is that one ends. Those are where the maximum-likelihood estimate of a
// distribution known only through intervals has its mass (Turnbull, 1976).

#include "prune/overlap.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "prune/column_statistics.h"

namespace lakecurve::internal {
namespace {

struct Event {
  // The order of events at one value. Ranges that merely touch there, as neighbours in sorted data
  // do, make no peak.
  enum Kind : uint8_t { kRangeEnds, kRangeBegins, kPointBegins, kPointEnds };

  bool begins() const { return kind == kRangeBegins || kind == kPointBegins; }
  friend auto operator<=>(const Event&, const Event&) = default;

  uint64_t code;
  Kind kind;
  size_t container;
};

// The most containers that admit any one value, those that end there included.
size_t MaxDepth(const std::vector<Event>& events) {
  size_t deepest = 0;
  size_t open = 0;
  size_t admitting = 0;
  for (size_t i = 0; i < events.size(); ++i) {
    if (i > 0 && events[i].code != events[i - 1].code) admitting = open;
    if (events[i].begins()) {
      ++open;
      deepest = std::max(deepest, ++admitting);
    } else {
      --open;
    }
  }
  return deepest;
}

// The mean over rows of the mean depth of the peaks in their container's range. Containers weigh
// the same if any row count is unknown.
double MeanDepth(const std::vector<Event>& events, std::span<const int64_t> row_counts) {
  struct Peaks {
    double count = 0;
    double depth_sum = 0;
  };
  const bool counted =
      std::none_of(row_counts.begin(), row_counts.end(), [](int64_t count) { return count < 0; });
  std::vector<Peaks> before(row_counts.size());
  Peaks seen;
  double depth = 0;
  double weighted_sum = 0;
  double total_weight = 0;
  for (size_t i = 0; i < events.size(); ++i) {
    const size_t container = events[i].container;
    if (events[i].begins()) {
      before[container] = seen;
      ++depth;
      continue;
    }
    if (events[i - 1].begins()) seen = {seen.count + 1, seen.depth_sum + depth};
    --depth;
    const double weight = counted ? row_counts[container] : 1;
    const Peaks& start = before[container];
    weighted_sum += weight * (seen.depth_sum - start.depth_sum) / (seen.count - start.count);
    total_weight += weight;
  }
  return total_weight > 0 ? weighted_sum / total_weight : 0;
}

}  // namespace

Overlap MeasureOverlap(const Statistics& statistics, size_t column) {
  constexpr uint8_t kBounded = kHasMin | kHasMax;
  ColumnStatistics bounds = StatisticsAccess::column(statistics, column);
  bounds.JoinSegments(0);
  Overlap overlap;
  std::vector<Event> events;
  for (size_t i = 0; i < statistics.container_count(); ++i) {
    if ((bounds.traits[i] & kMayHoldValue) == 0) continue;
    if ((bounds.traits[i] & kBounded) != kBounded) ++overlap.unbounded_count;
    const bool is_point = bounds.min[i] == bounds.max[i];
    events.push_back({bounds.min[i], is_point ? Event::kPointBegins : Event::kRangeBegins, i});
    events.push_back({bounds.max[i], is_point ? Event::kPointEnds : Event::kRangeEnds, i});
  }
  std::sort(events.begin(), events.end());
  overlap.mean_depth = MeanDepth(events, statistics.row_counts());
  overlap.max_depth = MaxDepth(events);
  return overlap;
}

}  // namespace lakecurve::internal
