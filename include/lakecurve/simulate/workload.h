// Sets of filters to judge a layout by, from SQL or generated from the data.

#ifndef LAKECURVE_SIMULATE_WORKLOAD_H_
#define LAKECURVE_SIMULATE_WORKLOAD_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "lakecurve/base/export.h"
#include "lakecurve/column/name.h"
#include "lakecurve/prune/filter.h"
#include "lakecurve/simulate/table.h"

namespace lakecurve {

struct Workload {
  std::string name;
  std::vector<Filter> filters;
  // On statements that were passed over and SQL that cannot be judged, with their lines.
  std::vector<std::string> warnings;
};

// The queries of a file (see ParseQueryFile), as a workload called "queries". `sql` is its bytes:
// UTF-8, or UTF-16 with a byte-order mark. `fields` should be all of the table's. A workload only
// estimates, so with no time zone it takes UTC. Fails if there are no queries.
LAKECURVE_EXPORT absl::StatusOr<Workload> ParseWorkload(std::string_view sql,
                                                        std::span<const Field> fields,
                                                        BindOptions options = {},
                                                        Dialect dialect = Dialect::kAny);

// The columns that the filters read, the most often filtered first.
LAKECURVE_EXPORT std::vector<std::string> FilteredColumns(const Workload& workload);

struct GenerateOptions {
  size_t filter_count = 1000;  // In each workload, up to 2^20.
  // The share of the rows that a range filter spans, above 0 and up to 1.
  double range_share = 0.01;
  uint64_t seed = 0;
};

// A workload for each of `columns`, named after it, and if there are several, one called "all" that
// filters on them together. Each filter is made around a random row, so common values are asked for
// more often, and it has a match. Floats, decimals, times and timestamps get ranges; the other
// types get equality; a null gets IS NULL. A table with no rows gives workloads with no filters.
LAKECURVE_EXPORT absl::StatusOr<std::vector<Workload>> GenerateWorkloads(
    const Table& table, std::span<const std::string> columns, const GenerateOptions& options = {});

}  // namespace lakecurve

#endif  // LAKECURVE_SIMULATE_WORKLOAD_H_
