#include "cli/flags/query_flags.h"

#include "base/status.h"
#include "cli/files.h"
#include "report/log_summary.h"
#include "report/text.h"

namespace lakecurve::cli {

using internal::Cat;
using report::ShellQuote;

void SqlFlags::Declare(Flags& flags, const std::string& default_zone) {
  const auto recording = [this](const char* flag, auto parse) {
    return [this, flag, parse](std::string_view text) {
      arguments += Cat(" ", flag, "=", ShellQuote(text));
      return parse(text);
    };
  };
  flags.Value("--dialect", "NAME", &dialect, recording("--dialect", ParseDialect),
              "Read SQL as duckdb, spark, trino or postgres does (default: as any of them)");
  flags.Value(
      "--time-zone", "ZONE", &time_zone, recording("--time-zone", ParseTimeZone),
      Cat("The engine's, such as UTC, +01:00 or Europe/Oslo (default: ", default_zone, ")"));
}

Flag& QueryFlags::Declare(Flags& flags) {
  Flag& queries =
      flags.Text("--queries", "FILE", &path_,
                 "SQL filters or SELECT statements, or a query history exported as CSV, "
                 "JSON or Parquet; - for standard input");
  flags.Text("--query-column", "NAME", &options_.query_column,
             "The history's column of SQL (default: query_text, statement_text, query or sql)");
  flags.Text("--table", "NAME", &options_.table,
             "This table's name in the queries. Statements that do not read it do not count");
  flags.Switch("--ignore-unknown-columns", &options_.allow_unknown_columns,
               "Use the rest of a query that names a column which this table lacks");
  sql_.Declare(flags, "UTC");
  return queries.Path(Flag::kNeeds);
}

absl::StatusOr<Workload> QueryFlags::Load(const TableReader& table, Console& console) const {
  LAKECURVE_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path_));
  LAKECURVE_RETURN_IF_ERROR(table.Fields().status());  // That fault is not the log's.
  const std::string source = path_ == "-" ? "standard input" : path_;
  parquet::LogOptions options = options_;
  options.time_zone = sql_.time_zone;
  options.dialect = sql_.dialect;
  absl::StatusOr<Workload> workload = parquet::ReadQueryLog(bytes, table, options);
  if (!workload.ok()) return internal::WithContext(source, workload.status());
  std::string summary = Cat(source, ": ", report::Render(workload->summary).text);
  summary.pop_back();
  report::IsUneventful(workload->summary) ? console.Note(summary) : console.Warn(summary);
  return workload;
}

std::string QueryFlags::Arguments() const {
  const auto optional = [](const char* flag, const std::string& value) {
    return value.empty() ? ""
                         : Cat(" ", flag, value.starts_with('-') ? "=" : " ", ShellQuote(value));
  };
  return Cat(" --queries ", ShellQuote(path_), optional("--query-column", options_.query_column),
             sql_.arguments, optional("--table", options_.table),
             options_.allow_unknown_columns ? " --ignore-unknown-columns" : "");
}

}  // namespace lakecurve::cli
