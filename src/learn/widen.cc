#include "learn/widen.h"

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "base/random.h"

namespace lakecurve::internal::learn {
namespace {

// A hundred runs or so of each template. More copies than that gain nothing.
constexpr size_t kEnoughRequests = 1600;

// The columns that each arm limits.
using Outline = std::vector<ColumnSet>;

Outline OutlineOf(const Request& request, const Box& whole) {
  Outline outline;
  for (const Box& arm : request.arms) outline.push_back(arm.NarrowerThan(whole));
  return outline;
}

// What a template's runs ask of one column in one arm.
class Slot {
 public:
  // REQUIRES: there are two runs or more.
  Slot(std::span<const Request* const> runs, size_t arm, size_t column, const Space& space)
      : space_(space), column_(column) {
    std::map<std::pair<Code, Code>, int> counts;
    for (const Request* run : runs) {
      const Box& box = run->arms[arm];
      ++counts[{box.low[column], box.high[column]}];
      is_open_below_ &= box.low[column] == space.whole().low[column];
      is_open_above_ &= box.high[column] == space.whole().high[column];
    }
    for (const auto& [range, count] : counts) {
      if (count == 1) novelty_ += 1.0 / static_cast<double>(runs.size());
      places_.push_back(PlaceOf(range.first, range.second));
    }
    std::ranges::sort(places_);
    // The next of so many draws may fall as far outside them as they lie apart.
    const int gap = (places_.back() - places_.front()) / static_cast<int>(runs.size() - 1);
    places_.insert(places_.begin(), places_.front() - gap);
    places_.push_back(places_.back() + gap);
  }

  size_t column() const { return column_; }

  // A new constant lies between the logged ones on either side of the old. So queries still ask
  // where they did, be that for the latest days or for rare values. A range keeps its width.
  void Vary(Box& arm, Random& random) const {
    if (random.Uniform() >= novelty_) return;
    Code& low = arm.low[column_];
    Code& high = arm.high[column_];
    const auto old = std::lower_bound(places_.begin() + 1, places_.end() - 2, PlaceOf(low, high));
    const int code =
        space_.Nearest(column_, old[-1] + static_cast<int>(random.Below(old[1] - old[-1] + 1)));
    const int reach = is_open_below_ || is_open_above_ ? 0 : std::max(high - low, 0) / 2;
    if (!is_open_below_) low = static_cast<Code>(std::max(code - reach, 0));
    if (!is_open_above_) high = static_cast<Code>(std::min<int>(code + reach, kMaxCode));
  }

 private:
  int PlaceOf(Code low, Code high) const {
    return is_open_below_ ? high : is_open_above_ ? low : (low + high) / 2;
  }

  const Space& space_;
  size_t column_;
  double novelty_ = 0;
  bool is_open_below_ = true;
  bool is_open_above_ = true;
  std::vector<int> places_;  // Of the logged constants, and one more at each end.
};

using Slots = std::vector<std::vector<Slot>>;  // By arm.

Slots SlotsOf(const Outline& outline, std::span<const Request* const> runs, const Space& space) {
  Slots slots(outline.size());
  for (size_t arm = 0; arm < outline.size(); ++arm) {
    for (const size_t c : Members(outline[arm])) slots[arm].emplace_back(runs, arm, c, space);
  }
  return slots;
}

Request Vary(const Request& run, const Slots& slots, Random& random) {
  Request copy = run;
  for (size_t arm = 0; arm < slots.size(); ++arm) {
    for (const Slot& slot : slots[arm]) {
      const size_t c = slot.column();
      // What an IN list is joined to is in each of its arms, and is one constant.
      if (arm > 0 && run.arms[arm].low[c] == run.arms[arm - 1].low[c] &&
          run.arms[arm].high[c] == run.arms[arm - 1].high[c]) {
        copy.arms[arm].low[c] = copy.arms[arm - 1].low[c];
        copy.arms[arm].high[c] = copy.arms[arm - 1].high[c];
      } else {
        slot.Vary(copy.arms[arm], random);
      }
    }
  }
  return copy;
}

}  // namespace

std::vector<Request> Widen(std::vector<Request> requests, const Space& space) {
  const size_t copies = kEnoughRequests / std::max<size_t>(requests.size(), 1);
  if (copies < 2) return requests;
  std::map<Outline, std::vector<const Request*>> templates;
  for (const Request& request : requests) {
    templates[OutlineOf(request, space.whole())].push_back(&request);
  }
  Random random(0);
  std::vector<Request> widened;
  for (const auto& [outline, runs] : templates) {
    if (runs.size() == 1) {
      widened.push_back(*runs[0]);
      continue;
    }
    const Slots slots = SlotsOf(outline, runs, space);
    for (const Request* run : runs) {
      for (size_t i = 0; i < copies; ++i) {
        widened.push_back(i == 0 ? *run : Vary(*run, slots, random));
        widened.back().weight /= static_cast<double>(copies);
      }
    }
  }
  return widened;
}

}  // namespace lakecurve::internal::learn
