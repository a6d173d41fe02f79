// Lets a struct stand for the key columns of a geographic order.

#ifndef LAKECURVE_SRC_KEY_GEO_H_
#define LAKECURVE_SRC_KEY_GEO_H_

#include <span>

#include "lakecurve/base/export.h"
#include "lakecurve/column/name.h"
#include "lakecurve/key/spec.h"

namespace lakecurve::internal {

// If `spec` has a geographic order and its only column names a struct with the members xmin, ymin,
// xmax and ymax (as in GeoParquet), or else x and y (as in GeoArrow), replaces it by those members.
// Leaves any other spec alone. `fields` are all the table's columns, with structs flattened as by
// ArrowFields. Call it before looking up the spec's columns.
LAKECURVE_EXPORT void ExpandGeoStruct(std::span<const Field> fields, KeySpec& spec);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_KEY_GEO_H_
