// The text by which a table's files remember what they were clustered by.

#ifndef LAKECURVE_PLAN_CLUSTERING_ID_H_
#define LAKECURVE_PLAN_CLUSTERING_ID_H_

#include <cstdint>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "lakecurve/base/export.h"
#include "lakecurve/key/spec.h"

namespace lakecurve {

// Twelve hexadecimal digits that change with the key columns, their weights or the order, and with
// nothing else. They are the same in every release, and in the names of the files that
// `lakecurve.optimize` writes. `field_ids`, if given, has an id for each key column to stand in for
// its name, so that renaming a column changes nothing.
LAKECURVE_EXPORT absl::StatusOr<std::string> ClusteringId(const KeySpec& spec,
                                                          std::span<const int64_t> field_ids = {});

}  // namespace lakecurve

#endif  // LAKECURVE_PLAN_CLUSTERING_ID_H_
