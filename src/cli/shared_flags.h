// Flags that mean the same in every command that has them.

#ifndef LAKECURVE_SRC_CLI_SHARED_FLAGS_H_
#define LAKECURVE_SRC_CLI_SHARED_FLAGS_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "cli/console.h"
#include "cli/flags.h"
#include "lakecurve/key/key.h"
#include "lakecurve/key/spec.h"
#include "lakecurve/parquet/resources.h"
#include "lakecurve/simulate/simulate.h"
#include "lakecurve/simulate/workload.h"

namespace lakecurve::cli {

inline constexpr char kKeyColumnsHelp[] =
    "Key columns, such as a,b:2,s.x. `:2` is a weight, a dot reaches into a struct, and double "
    "quotes protect odd names";

// INPUT..., which is required.
void DeclareInputs(Flags& flags, std::vector<std::string>* paths);

// --html FILE. The path is checked at once; write it with WriteFile.
void DeclareHtml(Flags& flags, std::string* path);

// --stats-length N, where 0 means whole values.
void DeclareStatsLength(Flags& flags, size_t* characters);

// The options of the orders: --scale, --bits, --var-length, --max-key-bytes, --ranges and --extent.
// Each that is given adds its name to `given`, if that is not null.
void DeclareOrderOptions(Flags& flags, KeySpec* spec, std::vector<std::string>* given = nullptr);

// The key to fit (--by, --order and its options) or to load (--key), and where to store it
// (--save-key).
class KeyFlags {
 public:
  void Declare(Flags& flags);

  // The key of --key, or nothing if there is one to fit. Call this first: it is a UsageError to
  // give neither --by nor --key, or an option that the order would ignore.
  absl::StatusOr<std::optional<Key>> Load() const;

  // The key to fit. Column names are as the user typed them.
  KeySpec spec() const;

  // Whether --by was `auto`. A column of that name is written "auto", in double quotes.
  bool automatic() const { return automatic_; }
  std::optional<Order> order() const { return order_; }

  // Stores `key` if --save-key was given.
  absl::Status Save(const Key& key) const;
  bool saves() const { return !save_path_.empty(); }

 private:
  KeySpec spec_;
  bool automatic_ = false;
  std::optional<Order> order_;
  std::vector<std::string> given_;  // The flags that shape the key.
  std::string load_path_;
  std::string save_path_;
};

// --dialect and --time-zone.
struct SqlFlags {
  // `default_zone` tells the user what happens without --time-zone.
  void Declare(Flags& flags, const std::string& default_zone);

  Dialect dialect = Dialect::kAny;
  std::optional<absl::TimeZone> time_zone;
  std::string arguments;  // As the user gave them, each after a space.
};

// --queries FILE, with --table and --ignore-unknown-columns for logs that cover several tables, and
// the SqlFlags.
class QueryFlags {
 public:
  // Returns --queries.
  Flag& Declare(Flags& flags);

  bool given() const { return !path_.empty(); }
  const SqlFlags& sql() const { return sql_; }

  // Reads and binds the queries, and prints their warnings. `fields` are all of the table's.
  absl::StatusOr<Workload> Load(std::span<const Field> fields, Console& console) const;

  // The flags as the user gave them, for a command to copy and run.
  std::string ToArguments() const;

 private:
  std::string path_;
  BindOptions options_;
  SqlFlags sql_;
};

// How rows are cut: --files or --file-size, --size-tolerance and --row-group-rows.
struct CutFlags {
  // `default_cut` tells the user what happens without --files and --file-size.
  void Declare(Flags& flags, const std::string& default_cut);

  // For the simulator.
  CutOptions options() const;

  std::optional<uint32_t> file_count;
  std::optional<uint64_t> file_bytes;
  std::optional<double> size_tolerance;
  std::optional<uint64_t> row_group_rows;
};

// --memory and --threads.
struct BudgetFlags {
  void Declare(Flags& flags);

  // The budgets, with progress shown on `console`.
  parquet::Resources resources(Console& console) const;

  uint64_t memory_bytes = uint64_t{1} << 30;
  int threads = 0;  // 0 for one a core.
};

}  // namespace lakecurve::cli

#endif  // LAKECURVE_SRC_CLI_SHARED_FLAGS_H_
