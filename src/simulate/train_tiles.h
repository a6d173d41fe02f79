// Turns filters into what the tiles order trains on.

#ifndef LAKECURVE_SRC_SIMULATE_TRAIN_TILES_H_
#define LAKECURVE_SRC_SIMULATE_TRAIN_TILES_H_

#include <span>

#include "absl/status/status.h"
#include "lakecurve/base/export.h"
#include "lakecurve/column/name.h"
#include "lakecurve/key/spec.h"
#include "lakecurve/prune/filter.h"

namespace lakecurve::internal {

// Sets spec.tiles.queries to the filters' bounding boxes, so that the tiles order trains on them.
// Filters on none of the key's columns are left out. Fails if a key column is not in `fields`.
LAKECURVE_EXPORT absl::Status TrainTiles(std::span<const Filter> filters,
                                         std::span<const Field> fields, KeySpec& spec);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_SIMULATE_TRAIN_TILES_H_
