// What it costs to keep rows together: the one measure by which the learned curve and the trained
// tree are both chosen.

#ifndef LAKECURVE_SRC_LEARN_COST_H_
#define LAKECURVE_SRC_LEARN_COST_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "lakecurve/base/export.h"
#include "learn/demand.h"
#include "learn/space.h"

namespace lakecurve::internal::learn {

// Every arm is a bit. For each column, one table has the arms that a given minimum allows, and
// another those that a given maximum does, so a box is priced by ANDing two rows a column and
// counting the requests that have an arm left. The same on every CPU.
class LAKECURVE_EXPORT CostModel {
 public:
  explicit CostModel(const Demand& demand);

  // The weight of the queries that open each box, less that of those which open all of the
  // demand's region. A layout costs the sum of its boxes' prices times their rows.
  // REQUIRES: the boxes lie within the region.
  void Price(std::span<const Box> boxes, std::span<float> prices) const;

  // The weight of the arms that begin or end between two codes: of those that a cut there serves.
  // REQUIRES: the codes lie within the region, and below <= above.
  float EndsBetween(size_t column, Code below, Code above) const {
    const Table& table = tables_[column];
    if (table.ends.empty()) return 0;
    return table.ends[table.Step(above)] - table.ends[table.Step(below)];
  }

 private:
  // A lane holds the arms of some requests of nearly one weight.
  static constexpr size_t kLanes = 16;
  struct alignas(32) Bits {
    using Vector [[gnu::vector_size(32)]] = uint16_t;
    Vector lanes;
  };
  struct alignas(64) Sums {
    using Vector [[gnu::vector_size(64)]] = int32_t;
    Vector lanes;
  };

  // A column's codes are in steps, within which no arm begins or ends.
  struct Table {
    size_t Step(Code code) const { return steps[code - first]; }

    Code first = 0;
    std::vector<uint16_t> steps;  // By code.
    std::vector<float> ends;      // By step: the weight of the arms' ends up to it.
    std::vector<Bits> by_low;     // By step, and then by block of lanes.
    std::vector<Bits> by_high;
  };

  struct PlacedArm {
    const Box* box;
    size_t bit;
    double weight;
  };

  std::vector<PlacedArm> PlaceArms(std::span<const Request> requests);
  void Tabulate(size_t column, std::span<const PlacedArm> arms, const Box& region);
  float PriceOf(const Box& box) const;

  float background_;  // For each code that a box spans.
  std::array<Table, kMaxColumns> tables_;
  std::vector<uint8_t> tested_;  // The columns that have tables.

  // By block of lanes. A request's arms are neighbours, and the last of them is its top.
  std::vector<Bits> tops_;
  std::vector<Bits> others_;
  std::vector<Sums> weights_;
};

}  // namespace lakecurve::internal::learn

#endif  // LAKECURVE_SRC_LEARN_COST_H_
