// Improves on the slab rule by trying it: each choice is played out to the last tile on a few rows,
// and the one whose tiles would be opened least is kept.

#ifndef LAKECURVE_SRC_TILES_LOOKAHEAD_H_
#define LAKECURVE_SRC_TILES_LOOKAHEAD_H_

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <optional>
#include <span>
#include <vector>

#include "tiles/points.h"
#include "tiles/slab_rule.h"

namespace lakecurve::internal::tiles {

class Lookahead {
 public:
  // Borrows `marginals`. A tile costs its extents by `weights`.
  Lookahead(const Marginals& marginals, const ByColumn& weights, std::pmr::memory_resource* memory);

  // Tunes the slab rule's `weights` for a part, and returns a better first cut than the rule's if
  // it finds one. The part is one of `tile_total` tiles' worth, which sets how much work it gets.
  std::optional<Aim> Plan(const Points& points, const Part& part, const Sizing& sizing,
                          uint32_t tile_total, ByColumn& weights);

 private:
  double TuneWeights(std::span<const double> factors, ByColumn& weights);
  std::optional<Aim> ChooseAim(const ByColumn& weights, double cost);
  double Try(const ByColumn& weights, std::optional<Aim> first);
  double PlayOut(const Part& part, const ByColumn& weights, std::optional<Aim> first);

  const Marginals& marginals_;
  ByColumn extent_costs_;

  // The part that is being planned, in miniature.
  Points drawn_;
  Sizing sizing_{};
  Box box_{};

  Points points_;  // A copy of drawn_ for one trial to reorder.
};

}  // namespace lakecurve::internal::tiles

#endif  // LAKECURVE_SRC_TILES_LOOKAHEAD_H_
