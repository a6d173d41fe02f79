#include "learn/cost.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/vectorized.h"

namespace lakecurve::internal::learn {
namespace {

constexpr size_t kLaneBits = 16;
static_assert(kMaxArms <= kLaneBits);

// Weights are added as integers, so that the order of the sum does not matter.
constexpr double kWeightUnit = 0x1p-27;
// Requests share a lane, and its mean weight, down to this share of the heaviest's.
constexpr double kLightestInLane = 0.7;

}  // namespace

CostModel::CostModel(const Demand& demand)
    : background_(static_cast<float>(demand.background / kMaxCode)) {
  const std::vector<PlacedArm> arms = PlaceArms(demand.requests);
  for (size_t c = 0; c < kMaxColumns; ++c) Tabulate(c, arms, demand.region);
}

std::vector<CostModel::PlacedArm> CostModel::PlaceArms(std::span<const Request> requests) {
  std::vector<const Request*> waiting;
  for (const Request& request : requests) waiting.push_back(&request);
  std::ranges::stable_sort(waiting, std::greater(), &Request::weight);

  std::vector<PlacedArm> arms;
  for (size_t lane = 0, next = 0; next < waiting.size(); ++lane) {
    if (lane % kLanes == 0) {
      tops_.emplace_back();
      others_.emplace_back();
      weights_.emplace_back();
    }
    const size_t first = next;
    double total = 0;
    for (size_t used = 0; next < waiting.size(); ++next) {
      const auto& [boxes, weight] = *waiting[next];
      if (used + boxes.size() > kLaneBits || weight < kLightestInLane * waiting[first]->weight) {
        break;
      }
      for (const Box& box : boxes) {
        (&box == &boxes.back() ? tops_ : others_).back().lanes[lane % kLanes] |= 1 << used;
        arms.push_back({&box, lane * kLaneBits + used++, weight});
      }
      total += weight;
    }
    weights_.back().lanes[lane % kLanes] =
        static_cast<int32_t>(std::ceil(total / static_cast<double>(next - first) / kWeightUnit));
  }
  return arms;
}

void CostModel::Tabulate(size_t column, std::span<const PlacedArm> arms, const Box& region) {
  const int first = region.low[column];
  const int end = region.high[column] + 1;
  std::vector<int> starts = {first, end};  // Of the steps.
  for (const PlacedArm& arm : arms) {
    if (arm.box->low[column] > first) starts.push_back(arm.box->low[column]);
    if (arm.box->high[column] + 1 < end) starts.push_back(arm.box->high[column] + 1);
  }
  if (starts.size() == 2) return;
  std::ranges::sort(starts);
  starts.erase(std::ranges::unique(starts).begin(), starts.end());

  tested_.push_back(column);
  Table& table = tables_[column];
  table.first = region.low[column];
  const size_t step_count = starts.size() - 1;
  table.steps.reserve(end - first);
  for (size_t step = 0; step < step_count; ++step)
    table.steps.resize(starts[step + 1] - first, step);

  // An arm allows the minima up to its high end, and the maxima from its low end on.
  const size_t blocks = tops_.size();
  table.ends.resize(step_count);
  table.by_low.resize(step_count * blocks);
  table.by_high.resize(step_count * blocks);
  for (const auto& [box, bit, weight] : arms) {
    const size_t lane = bit / kLaneBits;
    const size_t low = table.Step(box->low[column]);
    const size_t high = table.Step(box->high[column]);
    table.by_low[high * blocks + lane / kLanes].lanes[lane % kLanes] |= 1 << bit % kLaneBits;
    table.by_high[low * blocks + lane / kLanes].lanes[lane % kLanes] |= 1 << bit % kLaneBits;
    if (low > 0) table.ends[low] += static_cast<float>(weight);
    if (high + 1 < step_count) table.ends[high + 1] += static_cast<float>(weight);
  }
  std::partial_sum(table.ends.begin(), table.ends.end(), table.ends.begin());
  for (size_t i = blocks, last = table.by_low.size() - 1; i <= last; ++i) {
    table.by_high[i].lanes |= table.by_high[i - blocks].lanes;
    table.by_low[last - i].lanes |= table.by_low[last - i + blocks].lanes;
  }
}

inline float CostModel::PriceOf(const Box& box) const {
  const size_t blocks = tops_.size();
  std::array<const Bits*, 2 * kMaxColumns> rows;
  size_t row_count = 0;
  for (const size_t c : tested_) {
    const Table& table = tables_[c];
    rows[row_count++] = &table.by_low[table.Step(box.low[c]) * blocks];
    rows[row_count++] = &table.by_high[table.Step(box.high[c]) * blocks];
  }
  Sums::Vector opened = {};
  for (size_t block = 0; block < blocks; ++block) {
    Bits::Vector arms = rows[0][block].lanes & rows[1][block].lanes;
    for (size_t row = 2; row < row_count; row += 2) {
      arms &= rows[row][block].lanes & rows[row + 1][block].lanes;
    }
    // Any other arm of a request carries into its top. Then each lane counts its tops.
    const Bits::Vector others = others_[block].lanes;
    Bits::Vector count = (((arms & others) + others) | arms) & tops_[block].lanes;
    count -= (count >> 1) & 0x5555;
    count = (count & 0x3333) + ((count >> 2) & 0x3333);
    count = (count + (count >> 4)) & 0x0f0f;
    count = (count + (count >> 8)) & 0x1f;
    opened += __builtin_convertvector(count, Sums::Vector) * weights_[block].lanes;
  }
  int32_t total = 0;
  for (size_t lane = 0; lane < kLanes; ++lane) total += opened[lane];
  int32_t span = 0;
  for (size_t c = 0; c < kMaxColumns; ++c) span += static_cast<Code>(box.high[c] - box.low[c]);
  return static_cast<float>(total) * static_cast<float>(kWeightUnit) +
         static_cast<float>(span) * background_;
}

void CostModel::Price(std::span<const Box> boxes, std::span<float> prices) const {
  Vectorized([=, this] {
    for (size_t i = 0; i < boxes.size(); ++i) prices[i] = PriceOf(boxes[i]);
  });
}

}  // namespace lakecurve::internal::learn
