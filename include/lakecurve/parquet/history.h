// Reads a query log as it was saved: SQL, or the history that a warehouse exports as CSV, TSV,
// JSON, JSON Lines or Parquet. docs/query-logs.md lists the forms and the names of columns.

#ifndef LAKECURVE_PARQUET_HISTORY_H_
#define LAKECURVE_PARQUET_HISTORY_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "lakecurve/base/export.h"
#include "lakecurve/simulate/table.h"
#include "lakecurve/simulate/workload.h"
#include "lakecurve/sql/predicate.h"

namespace lakecurve::parquet {

// Of an export, and of the SQL in one that is compressed.
inline constexpr size_t kMaxHistoryBytes = size_t{256} << 20;

struct LogOptions {
  // The export's column of SQL, if it has none of the usual names. A dot reaches into JSON objects.
  std::string query_column;
  // These three are as in BindOptions.
  std::string table;
  bool allow_unknown_columns = false;
  std::optional<absl::TimeZone> time_zone;
  Dialect dialect = Dialect::kAny;
};

// The queries on `table` in a file's `bytes`, whose form is told by their content. Otherwise as
// ParseWorkload.
LAKECURVE_EXPORT absl::StatusOr<Workload> ReadQueryLog(std::string_view bytes,
                                                       const TableReader& table,
                                                       const LogOptions& options = {});

}  // namespace lakecurve::parquet

#endif  // LAKECURVE_PARQUET_HISTORY_H_
