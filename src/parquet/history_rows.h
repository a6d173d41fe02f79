// What the readers of exported query histories share: which columns matter, and what they hold.

#ifndef LAKECURVE_SRC_PARQUET_HISTORY_ROWS_H_
#define LAKECURVE_SRC_PARQUET_HISTORY_ROWS_H_

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "lakecurve/simulate/workload.h"

namespace lakecurve::internal {

using History = std::vector<HistoryEntry>;

// Positions among a history's columns.
struct HistoryColumns {
  // Nothing if there is no column of SQL: `query_column`, or if that is empty one of the usual
  // names. Letter case, spaces and underscores do not count, nor the objects that a column is in.
  static std::optional<HistoryColumns> Find(std::span<const std::string> names,
                                            const std::string& query_column);

  size_t sql = 0;
  std::optional<size_t> count;
  std::optional<size_t> start_time;
};

// The error for that.
absl::Status NoQueryColumn(std::span<const std::string> names, const std::string& query_column);

// Adds a row, unless it holds no SQL. `cells` may stop short. Both fail past kMaxQueryCount rows.
absl::Status AddRow(std::span<const std::string> cells, const HistoryColumns& columns,
                    std::string place, History& history);
absl::Status AddEntry(HistoryEntry entry, History& history);

// history_csv.cc. Nothing if the text does not start as such a table does.
absl::StatusOr<std::optional<History>> ReadCsvHistory(std::string_view text,
                                                      const std::string& query_column);
// For text that is no history: the names in what looks like a header, if there is one.
std::vector<std::string> LikelyHeader(std::string_view text);

// Likewise: whether its first line is a row that holds a query.
bool LacksHeader(std::string_view text);

// history_json.cc
bool LooksLikeJson(std::string_view text);
absl::StatusOr<History> ReadJsonHistory(std::string_view text, const std::string& query_column);

// history_parquet.cc
absl::StatusOr<History> ReadParquetHistory(std::string_view bytes, const std::string& query_column);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_HISTORY_ROWS_H_
