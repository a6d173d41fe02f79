#include "layout/partition.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <limits>
#include <numeric>

#include "base/equal_parts.h"

namespace lakecurve::internal {
namespace {

// A box that spans every column costs 1.
constexpr double kWeakCutCost = 1000;
constexpr double kUnevenCost = 1e-7;  // Only settles ties, in favour of equal sizes.
constexpr double kUnreachable = std::numeric_limits<double>::infinity();

// A position at which a part may end.
struct Place {
  uint64_t position;
  uint32_t strength;
};

std::vector<uint64_t> EqualEnds(uint64_t begin, uint64_t end, uint64_t part_count) {
  std::vector<uint64_t> ends(part_count);
  for (uint64_t i = 0; i < part_count; ++i)
    ends[i] = begin + EqualEnd(end - begin, part_count, i + 1);
  return ends;
}

// The range that holds `position`.
size_t RangeAt(std::span<const uint64_t> starts, uint64_t position) {
  return std::ranges::upper_bound(starts, position) - starts.begin() - 1;
}

// The distinct starts of ranges in (begin, end), each with the strongest gap there.
std::vector<Place> EdgesWithin(const Ranges& ranges, std::span<const uint64_t> starts,
                               uint64_t begin, uint64_t end) {
  std::vector<Place> edges;
  for (size_t range = RangeAt(starts, begin) + 1; starts[range] < end; ++range) {
    if (edges.empty() || edges.back().position != starts[range])
      edges.push_back({starts[range], 0});
    edges.back().strength = std::max(edges.back().strength, ranges.strengths[range]);
  }
  return edges;
}

// Keeps the strongest of the edges in each stretch of `spacing`, which bounds the work a part.
std::vector<Place> Thin(std::span<const Place> edges, uint64_t spacing) {
  std::vector<Place> kept;
  for (const Place& edge : edges) {
    if (kept.empty() || kept.back().position / spacing != edge.position / spacing) {
      kept.push_back(edge);
    } else if (edge.strength > kept.back().strength) {
      kept.back() = edge;
    }
  }
  return kept;
}

// Adds weak places at `positions`, which ascend.
std::vector<Place> WithPositions(std::vector<Place> places, std::span<const uint64_t> positions) {
  const auto old_size = std::ssize(places);
  for (const uint64_t position : positions) places.push_back({position, 0});
  std::ranges::inplace_merge(places, places.begin() + old_size, {}, &Place::position);
  places.erase(std::ranges::unique(places, {}, &Place::position).begin(), places.end());
  return places;
}

// Moves each of `ends` but the last to the nearest edge that leaves one for every other.
// REQUIRES: there are enough edges.
std::vector<uint64_t> SnapToEdges(std::vector<uint64_t> ends, std::span<const Place> edges) {
  size_t next = 0;
  for (size_t i = 0; i + 1 < ends.size(); ++i) {
    const size_t last = edges.size() - (ends.size() - 1 - i);
    while (next < last && std::midpoint(edges[next].position, edges[next + 1].position) < ends[i]) {
      ++next;
    }
    ends[i] = edges[next++].position;
  }
  return ends;
}

// The cheapest way from the first place to the last in a given number of steps of limited length.
class PathFinder {
 public:
  PathFinder(const Ranges& ranges, std::span<const uint64_t> starts, std::vector<Place> places,
             uint64_t part_count, const PartitionOptions& options)
      : places_(std::move(places)),
        column_count_(ranges.column_count),
        part_count_(static_cast<int64_t>(part_count)),
        wanted_strength_(options.wanted_strength),
        counts_size_(options.counts_size),
        drift_(std::min<int64_t>(part_count_ / 2, part_count_ <= 10'000 ? 8 : 2)),
        costs_(places_.size() * (2 * drift_ + 1), kUnreachable),
        previous_(costs_.size()) {
    const uint64_t total = places_.back().position - places_.front().position;
    mean_size_ = static_cast<double>(total) / static_cast<double>(part_count);
    const auto slack = options.tolerance * mean_size_;
    min_size_ = std::clamp<uint64_t>(std::ceil(mean_size_ - slack), 1, total / part_count);
    max_size_ = std::max<uint64_t>(std::floor(mean_size_ + slack), PartsNeeded(total, part_count));
    max_size_ = std::min(max_size_, options.max_part_size);

    const double scale = std::accumulate(options.weights.begin(), options.weights.end(), 0.0) *
                         std::max<uint32_t>(ranges.sampled_rows, 1);
    for (const double weight : options.weights) weights_.push_back(weight / scale);
    GatherBoxes(ranges, starts);
  }

  // The positions after each step, or nothing if there is no way.
  std::vector<uint64_t> Find() {
    costs_[State(0, 0)] = 0;
    for (size_t to = 1; to < places_.size(); ++to) Reach(to);

    size_t place = places_.size() - 1;
    if (costs_[State(place, part_count_)] == kUnreachable) return {};
    std::vector<uint64_t> ends(part_count_);
    for (int64_t parts = part_count_; parts > 0; --parts) {
      ends[parts - 1] = places_[place].position;
      place = previous_[State(place, parts)];
    }
    return ends;
  }

 private:
  // A range that a place splits counts in full on both sides.
  void GatherBoxes(const Ranges& ranges, std::span<const uint64_t> starts) {
    boxes_.resize(places_.size() * column_count_);
    size_t range = RangeAt(starts, places_.front().position);
    for (size_t place = 0; place + 1 < places_.size(); ++place) {
      while (starts[range + 1] <= places_[place].position) ++range;
      for (size_t r = range; starts[r] < places_[place + 1].position; ++r) {
        for (size_t c = 0; c < column_count_; ++c) {
          boxes_[place * column_count_ + c].Include(ranges.box(r)[c]);
        }
      }
    }
  }

  // How many equal parts would end by `place`. A state is a place and a number of parts within
  // drift_ of this; that keeps the work linear in the number of parts.
  int64_t EqualPartsAt(size_t place) const {
    const auto size = static_cast<double>(places_[place].position - places_.front().position);
    return std::llround(size / mean_size_);
  }
  size_t State(size_t place, int64_t parts) const {
    return place * (2 * drift_ + 1) + (parts - EqualPartsAt(place) + drift_);
  }

  // Tries every part that ends at `to`.
  void Reach(size_t to) {
    const bool weak = to + 1 < places_.size() && places_[to].strength < wanted_strength_;
    box_.assign(column_count_, {});
    for (size_t from = to; from-- > 0;) {
      const uint64_t size = places_[to].position - places_[from].position;
      if (size > max_size_) break;
      for (size_t c = 0; c < column_count_; ++c) box_[c].Include(boxes_[from * column_count_ + c]);
      if (size < min_size_) continue;

      const double excess = static_cast<double>(size) / mean_size_ - 1;
      const double scale = counts_size_ ? 1 + excess : 1;
      double cost = (weak ? kWeakCutCost : 0) + kUnevenCost * excess * excess;
      for (size_t c = 0; c < column_count_; ++c) cost += scale * weights_[c] * box_[c].width();
      Relax(from, to, cost);
    }
  }

  void Relax(size_t from, size_t to, double cost) {
    const int64_t before = EqualPartsAt(from);
    const int64_t after = EqualPartsAt(to) - 1;
    const int64_t first = std::max(before, after) - drift_;
    const int64_t last = std::min(before, after) + drift_;
    size_t source = State(from, first);
    size_t target = State(to, first + 1);
    for (int64_t parts = first; parts <= last; ++parts, ++source, ++target) {
      if (costs_[source] + cost < costs_[target]) {
        costs_[target] = costs_[source] + cost;
        previous_[target] = static_cast<uint32_t>(from);
      }
    }
  }

  std::vector<Place> places_;
  size_t column_count_;
  int64_t part_count_;
  uint32_t wanted_strength_;
  bool counts_size_;
  int64_t drift_;
  double mean_size_;
  uint64_t min_size_;
  uint64_t max_size_;
  std::vector<double> weights_;
  std::vector<Extent> boxes_;  // From each place to the next.
  std::vector<Extent> box_;
  std::vector<double> costs_;       // By state.
  std::vector<uint32_t> previous_;  // By state: the place at which its last part starts.
};

}  // namespace

std::vector<uint64_t> Partition(const Ranges& ranges, std::span<const uint64_t> starts,
                                uint64_t begin, uint64_t end, const PartitionOptions& options) {
  uint64_t part_count = std::min(options.part_count, end - begin);
  if (part_count <= 1 || (options.tolerance == 0 && !options.whole_ranges)) {
    return EqualEnds(begin, end, part_count);
  }
  const std::vector<Place> edges = EdgesWithin(ranges, starts, begin, end);
  if (options.whole_ranges) part_count = std::min<uint64_t>(part_count, edges.size() + 1);
  std::vector<uint64_t> equal_ends = EqualEnds(begin, end, part_count);

  if (options.tolerance > 0) {
    const uint64_t place_count = std::max<uint64_t>(64 * part_count, 2048);
    std::vector<Place> places = Thin(edges, std::max<uint64_t>(1, (end - begin) / place_count));
    places = WithPositions(std::move(places), std::array{begin, end});
    // With the equal ends among the places, there is always a way.
    if (!options.whole_ranges) places = WithPositions(std::move(places), equal_ends);
    std::vector<uint64_t> ends =
        PathFinder(ranges, starts, std::move(places), part_count, options).Find();
    if (!ends.empty()) return ends;
  }
  return SnapToEdges(std::move(equal_ends), edges);
}

}  // namespace lakecurve::internal
