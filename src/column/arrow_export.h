// Hands columns over through the Arrow C Data Interface.

#ifndef LAKECURVE_SRC_COLUMN_ARROW_EXPORT_H_
#define LAKECURVE_SRC_COLUMN_ARROW_EXPORT_H_

#include <span>
#include <string>
#include <vector>

#include "lakecurve/base/export.h"
#include "lakecurve/column/arrow_abi.h"
#include "lakecurve/column/column.h"

namespace lakecurve::internal {

// Makes a record batch that owns `columns`, in the formats of ArrowFormatOf. The caller releases
// both structs, which are written only once nothing can fail. A struct's member becomes a column of
// its own, called by its whole path.
// REQUIRES: there is a name for each column, and at least one. The columns are equally long.
LAKECURVE_EXPORT void ExportArrow(std::span<const std::string> names, std::vector<Column> columns,
                                  ArrowSchema& schema, ArrowArray& array);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_COLUMN_ARROW_EXPORT_H_
