// How far files may stray from equal size, where the user has not said.

#ifndef LAKECURVE_SRC_LAYOUT_TOLERANCE_H_
#define LAKECURVE_SRC_LAYOUT_TOLERANCE_H_

#include <algorithm>
#include <optional>

#include "lakecurve/key/spec.h"
#include "lakecurve/layout/layout.h"

namespace lakecurve::internal {

// Of the layouts that the advisor learns. Under this, they find too few places between values.
inline constexpr double kLearnedTolerance = 0.15;

// A tree that was grown with more than the default is cut with more, or cuts would miss its tiles.
inline double SizeToleranceFor(const KeySpec& spec, std::optional<double> given) {
  const double usual = DefaultSizeTolerance(spec.order);
  const bool is_wider = spec.order == Order::kTiles && spec.tiles.size_tolerance > usual;
  return given.value_or(is_wider ? std::max(spec.tiles.size_tolerance, kLearnedTolerance) : usual);
}

// What is left for row counts when files must also come near a size in bytes. A tree gets less,
// since it is grown before its tiles' bytes are known.
inline double RowToleranceBySize(const KeySpec& spec, std::optional<double> given) {
  const double tolerance = given.value_or(std::min(DefaultSizeTolerance(spec.order), 0.1));
  return spec.order == Order::kTiles ? 0.3 * tolerance : tolerance;
}

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_LAYOUT_TOLERANCE_H_
