// What queries would read from a table under some layout, judged by min/max statistics alone.
//
//   absl::StatusOr<LayoutStatistics> stored = SummarizeLayout(fields, batch, layout);
//   absl::StatusOr<Cost> cost = Simulate(*stored, workload.filters);

#ifndef LAKECURVE_SIMULATE_SIMULATE_H_
#define LAKECURVE_SIMULATE_SIMULATE_H_

#include <cstddef>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "lakecurve/base/export.h"
#include "lakecurve/column/name.h"
#include "lakecurve/column/view.h"
#include "lakecurve/key/spec.h"
#include "lakecurve/layout/layout.h"
#include "lakecurve/prune/filter.h"
#include "lakecurve/prune/statistics.h"
#include "lakecurve/simulate/table.h"

namespace lakecurve {

// What the footers of a table's files would say.
struct LayoutStatistics {
  Statistics files;
  Statistics row_groups;
  // File f holds the row groups [file_ends[f - 1], file_ends[f]), as in Statistics::Merge.
  std::vector<size_t> file_ends;
};

// Means over a workload's queries; 0 if it has none.
struct Cost {
  double files = 0;
  double row_groups = 0;
  double rows = 0;       // In the row groups that are read.
  double row_share = 0;  // The same, as a share of all rows.
};

// The statistics of the files and row groups that `layout` cuts from `rows`.
LAKECURVE_EXPORT absl::StatusOr<LayoutStatistics> SummarizeLayout(std::span<const Field> fields,
                                                                  Batch rows, const Layout& layout);

// The same for `table` as it is stored now: in table.files, or without those in one file.
LAKECURVE_EXPORT absl::StatusOr<LayoutStatistics> SummarizeStored(const Table& table);

// The same for `table` clustered by `spec`. With no key columns, the rows keep their order. Cuts by
// size need Table::total_bytes. With neither a count nor a size, the table keeps its number of
// files, up to 1,000, or gets 64 if it has fewer than 8; but no file is larger than the default.
LAKECURVE_EXPORT absl::StatusOr<LayoutStatistics> SummarizeClustered(const Table& table,
                                                                     const KeySpec& spec,
                                                                     const CutOptions& cuts);

// What the filters read. A row group is read only if its file is opened too. `weights` is empty, or
// says how often each filter runs.
LAKECURVE_EXPORT absl::StatusOr<Cost> Simulate(const LayoutStatistics& layout,
                                               std::span<const Filter> filters,
                                               std::span<const double> weights = {});

}  // namespace lakecurve

#endif  // LAKECURVE_SIMULATE_SIMULATE_H_
