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
constexpr int kTriesForARow = 16;

// The columns that each arm limits.
using Outline = std::vector<ColumnSet>;

Outline OutlineOf(const Request& request, const Box& whole) {
  Outline outline;
  for (const Box& arm : request.arms) outline.push_back(arm.NarrowerThan(whole));
  return outline;
}

// What a template's runs ask of one column in one arm.
struct Slot {
  size_t column;
  double novelty;
  // New constants stay about where the logged ones lie, which may be only the latest days.
  int least;
  int greatest;
  bool is_open_below;
  bool is_open_above;
};

Slot SlotOf(std::span<const Request* const> runs, size_t arm, size_t c, const Box& whole) {
  Slot slot{c, 0, kMaxCode, 0, true, true};
  std::map<std::pair<Code, Code>, int> counts;
  for (const Request* run : runs) {
    const Box& box = run->arms[arm];
    ++counts[{box.low[c], box.high[c]}];
    slot.is_open_below &= box.low[c] == whole.low[c];
    slot.is_open_above &= box.high[c] == whole.high[c];
  }
  for (const auto& [range, count] : counts) {
    if (count == 1) slot.novelty += 1.0 / static_cast<double>(runs.size());
    const int low = slot.is_open_below ? range.second : range.first;
    const int high = slot.is_open_above ? range.first : range.second;
    slot.least = std::min({slot.least, low, high});
    slot.greatest = std::max({slot.greatest, low, high});
  }
  // As far again as the next of so many draws is expected to fall outside them.
  const int margin = (slot.greatest - slot.least) / static_cast<int>(runs.size() - 1);
  slot.least -= margin;
  slot.greatest += margin;
  return slot;
}

// Moves a range to `code`, keeping its width.
void MoveTo(Code code, const Slot& slot, Box& arm) {
  const size_t c = slot.column;
  const int reach =
      slot.is_open_below || slot.is_open_above ? 0 : std::max(arm.high[c] - arm.low[c], 0) / 2;
  if (!slot.is_open_below) arm.low[c] = static_cast<Code>(std::max(code - reach, 0));
  if (!slot.is_open_above) arm.high[c] = static_cast<Code>(std::min<int>(code + reach, kMaxCode));
}

class Template {
 public:
  // REQUIRES: there are two runs or more.
  Template(const Outline& outline, std::span<const Request* const> runs, const Space& space)
      : points_(space.points()), slots_(outline.size()) {
    for (size_t arm = 0; arm < outline.size(); ++arm) {
      for (const size_t c : Members(outline[arm])) {
        slots_[arm].push_back(SlotOf(runs, arm, c, space.whole()));
      }
    }
  }

  Request Vary(const Request& run, Random& random) const {
    Request copy = run;
    for (size_t arm = 0; arm < slots_.size(); ++arm) {
      const Point* const row = DrawRow(slots_[arm], random);
      for (const Slot& slot : slots_[arm]) {
        const size_t c = slot.column;
        // What an IN list is joined to is in each of its arms, and is one constant.
        if (arm > 0 && run.arms[arm].low[c] == run.arms[arm - 1].low[c] &&
            run.arms[arm].high[c] == run.arms[arm - 1].high[c]) {
          copy.arms[arm].low[c] = copy.arms[arm - 1].low[c];
          copy.arms[arm].high[c] = copy.arms[arm - 1].high[c];
        } else if (row != nullptr && random.Uniform() < slot.novelty) {
          MoveTo((*row)[c], slot, copy.arms[arm]);
        }
      }
    }
    return copy;
  }

 private:
  // One row gives all of an arm's new constants, so that they go together as the data's values do.
  const Point* DrawRow(std::span<const Slot> slots, Random& random) const {
    for (int i = 0; i < kTriesForARow; ++i) {
      const Point& row = points_[random.Below(points_.size())];
      const auto fits = [&](const Slot& slot) {
        return slot.novelty == 0 ||
               (slot.least <= row[slot.column] && row[slot.column] <= slot.greatest);
      };
      if (std::ranges::all_of(slots, fits)) return &row;
    }
    return nullptr;
  }

  std::span<const Point> points_;
  std::vector<std::vector<Slot>> slots_;  // By arm.
};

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
    const Template pattern(outline, runs, space);
    for (const Request* run : runs) {
      for (size_t i = 0; i < copies; ++i) {
        widened.push_back(i == 0 ? *run : pattern.Vary(*run, random));
        widened.back().weight /= static_cast<double>(copies);
      }
    }
  }
  return widened;
}

}  // namespace lakecurve::internal::learn
