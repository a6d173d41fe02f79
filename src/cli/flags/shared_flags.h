// Flags that mean the same in every command that has them.

#ifndef LAKECURVE_SRC_CLI_FLAGS_SHARED_FLAGS_H_
#define LAKECURVE_SRC_CLI_FLAGS_SHARED_FLAGS_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "cli/console.h"
#include "cli/flags/flags.h"
#include "cli/flags/query_flags.h"
#include "lakecurve/advise/advise.h"
#include "lakecurve/key/key.h"
#include "lakecurve/key/spec.h"
#include "lakecurve/parquet/table.h"

namespace lakecurve::cli {

inline constexpr char kKeyColumnsHelp[] =
    "Key columns, such as a,b:2,s.x. `:2` is a weight, a dot reaches into a struct, and double "
    "quotes protect odd names";

// What the simulator does without --files and --file-size, for DeclareCuts.
inline constexpr char kSimulatedCutHelp[] =
    "as many files as now, up to 1,000, or 64 if there are under 8; at most 1GB each";

// --files or --file-size, --size-tolerance and --row-group-rows. `default_cut` tells the user what
// happens without the first two.
void DeclareCuts(Flags& flags, CutOptions* cuts, const std::string& default_cut);

// --seed N.
void DeclareSeed(Flags& flags, uint64_t* seed, const std::string& help);

// --html FILE. The path is checked at once; write it with WriteFile.
void DeclareHtml(Flags& flags, std::string* path);

// --stats-length N, where 0 means whole values.
void DeclareStatsLength(Flags& flags, std::optional<size_t>* characters);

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

  // The key to fit, with empty queries if there are some to load. It is a UsageError to give
  // queries that have no use, or none with `--by auto`. Unless `allows_auto`, that names a column.
  absl::StatusOr<KeyRequest> Request(const QueryFlags& queries, bool allows_auto) const;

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

// --memory and --threads.
struct BudgetFlags {
  void Declare(Flags& flags);
  void DeclareThreads(Flags& flags);  // For a command that holds no rows.

  // The budgets, with progress shown on `console`.
  parquet::Resources resources(Console& console) const;

  uint64_t memory_bytes = parquet::Resources().memory_bytes;
  int threads = 0;  // 0 for one a core.
};

// Reads the input within the budgets, and says so when it has to sample.
class BudgetedReader final : public parquet::InputTableReader {
 public:
  BudgetedReader(const parquet::Input& input, const BudgetFlags& budget, uint64_t seed,
                 Console& console)
      : InputTableReader(input, {.seed = seed, .resources = budget.resources(console)}),
        memory_bytes_(budget.memory_bytes),
        console_(console) {}

  absl::StatusOr<Table> Read(std::span<const std::string> names) const override;

 private:
  uint64_t memory_bytes_;
  Console& console_;
};

// A list such as a,"b,c".
absl::StatusOr<std::vector<std::string>> ParseColumnNames(std::string_view text);

}  // namespace lakecurve::cli

#endif  // LAKECURVE_SRC_CLI_FLAGS_SHARED_FLAGS_H_
