// The flags that name a log of queries, and say how SQL is read.

#ifndef LAKECURVE_SRC_CLI_FLAGS_QUERY_FLAGS_H_
#define LAKECURVE_SRC_CLI_FLAGS_QUERY_FLAGS_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "cli/console.h"
#include "cli/flags/flags.h"
#include "lakecurve/parquet/history.h"
#include "lakecurve/simulate/workload.h"

namespace lakecurve::cli {

// --dialect and --time-zone.
struct SqlFlags {
  // `default_zone` tells the user what happens without --time-zone.
  void Declare(Flags& flags, const std::string& default_zone);

  Dialect dialect = Dialect::kAny;
  std::optional<absl::TimeZone> time_zone;
  std::string arguments;  // As the user gave them, each after a space.
};

// --queries FILE and --query-column; --table and --ignore-unknown-columns, for logs that cover
// several tables; and the SqlFlags.
class QueryFlags {
 public:
  // Returns --queries.
  Flag& Declare(Flags& flags);

  bool given() const { return !path_.empty(); }
  const SqlFlags& sql() const { return sql_; }

  // Reads and binds the queries, and prints their summary.
  absl::StatusOr<Workload> Load(const TableReader& table, Console& console) const;

  // The flags as the user gave them, each after a space, for a command to copy and run.
  std::string Arguments() const;

 private:
  std::string path_;
  parquet::LogOptions options_;
  SqlFlags sql_;
};

}  // namespace lakecurve::cli

#endif  // LAKECURVE_SRC_CLI_FLAGS_QUERY_FLAGS_H_
