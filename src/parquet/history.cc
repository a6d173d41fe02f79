#include "lakecurve/parquet/history.h"

#include <utility>

#include "base/status.h"
#include "parquet/history_rows.h"
#include "simulate/file_text.h"

namespace lakecurve::parquet {
namespace {

using internal::History;
using internal::Invalid;

absl::Status CheckNotPacked(std::string_view bytes) {
  constexpr std::pair<std::string_view, std::string_view> kKinds[] = {
      {"\x1f\x8b", "compressed with gzip; unpack it"},
      {"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it"},
      {"PK\x03\x04", "a zip archive or a workbook; unpack it, or save it as CSV"}};
  for (const auto& [start, advice] : kKinds) {
    if (bytes.starts_with(start)) return Invalid("this is ", advice);
  }
  return absl::OkStatus();
}

// Nothing if it is no export.
absl::StatusOr<std::optional<History>> ReadTextHistory(std::string_view text,
                                                       const std::string& query_column) {
  if (internal::LooksLikeJson(text)) return internal::ReadJsonHistory(text, query_column);
  return internal::ReadCsvHistory(text, query_column);
}

}  // namespace

absl::StatusOr<Workload> ReadQueryLog(std::string_view bytes, const TableReader& table,
                                      const LogOptions& options) {
  if (bytes.size() > kMaxHistoryBytes) {
    return Invalid("the log takes ", bytes.size(), " bytes; the limit is ", kMaxHistoryBytes);
  }
  LAKECURVE_RETURN_IF_ERROR(CheckNotPacked(bytes));
  LAKECURVE_ASSIGN_OR_RETURN(const std::vector<Field> fields, table.Fields());
  BindOptions bind{.table = options.table,
                   .allow_unknown_columns = options.allow_unknown_columns,
                   .time_zone = options.time_zone};
  LAKECURVE_ASSIGN_OR_RETURN(bind.other_columns, table.OtherColumns());
  const std::string& column = options.query_column;
  if (bytes.starts_with("PAR1") && bytes.find('\0') != bytes.npos) {
    LAKECURVE_ASSIGN_OR_RETURN(const History history, internal::ReadParquetHistory(bytes, column));
    return ParseHistory(history, fields, std::move(bind), options.dialect);
  }

  LAKECURVE_ASSIGN_OR_RETURN(const std::string text, internal::FileText(bytes));
  LAKECURVE_ASSIGN_OR_RETURN(const std::optional<History> history, ReadTextHistory(text, column));
  if (history) return ParseHistory(*history, fields, std::move(bind), options.dialect);
  const std::vector<std::string> header = internal::LikelyHeader(text);
  if (!column.empty()) return internal::NoQueryColumn(header, column);
  absl::StatusOr<Workload> workload = ParseWorkload(text, fields, std::move(bind), options.dialect);
  if (!workload.ok() && internal::LacksHeader(text)) {
    return Invalid(
        "this export has no header; add a first line that calls its column of SQL query");
  }
  if (!workload.ok() && !header.empty()) return internal::NoQueryColumn(header, column);
  return workload;
}

}  // namespace lakecurve::parquet
