// Finds the cuts in each column that save the queries most at once.

#ifndef LAKECURVE_SRC_TILES_GREEDY_H_
#define LAKECURVE_SRC_TILES_GREEDY_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

#include "learn/cost.h"
#include "tiles/ordered_rows.h"
#include "tiles/sizing.h"

namespace lakecurve::internal::tiles {

// A cut after so many rows of a column's list.
struct Offer {
  uint32_t column;
  uint32_t position;
  uint32_t left_tiles;
  // What it saves for the share of the tree's depth that it uses up.
  double score;
  // The two sides' rows times their prices.
  double costs[2];
  // The columns that hold several codes on each side.
  ColumnSet varying[2];
};

class Greedy {
 public:
  // Each column's rows are divided into `window_count` windows, in each of which one cut is tried.
  // Those cuts are in turn divided into `offers_a_column` runs, each of which offers its best.
  Greedy(uint32_t window_count, uint32_t offers_a_column, std::pmr::memory_resource* memory);

  // The best cuts in `columns`, until the next call. There is none only if the
  // rows are all equal. `cost` is the part's own, and `depth` the number of cuts above it.
  std::span<Offer> Offers(const OrderedRows& rows, const learn::CostModel& model, const Part& part,
                          const Sizing& sizing, ColumnSet columns, double cost, uint32_t depth);

 private:
  // Which places may be cuts, from the fewest to the most.
  enum Freedom : uint8_t { kBetweenValues, kAmongTies, kAnySize };

  void RatePositions(const Part& part, const Sizing& sizing, bool is_deep, Freedom freedom);
  void FindPlaces(const learn::Point* points, std::span<const uint32_t> list, size_t column,
                  const learn::CostModel& model, Freedom freedom);
  uint32_t BestEdge(const learn::Point* points, std::span<const uint32_t> list, size_t column,
                    const learn::CostModel& model, Rows window) const;
  uint32_t BestTie(const learn::Point* points, std::span<const uint32_t> list, Rows window,
                   int least_rating) const;
  void GatherBoxes(const learn::Point* points, std::span<const uint32_t> list);
  Offer BestPlace(uint32_t column, size_t first, size_t end, const Part& part, const Sizing& sizing,
                  double cost) const;

  uint32_t window_count_;
  uint32_t offers_a_column_;
  std::pmr::vector<uint8_t> ratings_;    // By position: 0 if the sizes forbid a cut there.
  std::array<uint32_t, 2> outermost_{};  // The first and last positions at a whole number of tiles.
  std::vector<uint32_t> places_;
  std::vector<learn::Box> sides_;  // By place: the left, then the right.
  std::vector<float> prices_;      // Likewise.
  std::vector<Offer> offers_;
};

}  // namespace lakecurve::internal::tiles

#endif  // LAKECURVE_SRC_TILES_GREEDY_H_
