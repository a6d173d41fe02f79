// lakecurve cluster

#include "lakecurve/parquet/cluster.h"

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/status.h"
#include "cli/command.h"
#include "cli/interrupt.h"
#include "cli/shared_flags.h"
#include "cli/simulation.h"
#include "cli/text.h"
#include "parquet/input/read.h"
#include "simulate/train_tiles.h"

namespace lakecurve::cli {
namespace {

using internal::Cat;

constexpr char kDetails[] =
    R"(Nothing changes but the order of the rows. Each Hive partition is clustered inside itself.
The input is never touched, and the output directory appears whole or not at all.

Examples:
  lakecurve cluster events/ --by day,customer --out clustered/
  lakecurve cluster events/ --by day:4,customer --file-size 256MB --memory 4GB --out clustered/
  lakecurve cluster events/ --by auto --queries log.sql --where "year = 2024" --out clustered/)";

absl::StatusOr<std::vector<std::string>> ParseColumnNames(std::string_view text) {
  LAKECURVE_ASSIGN_OR_RETURN(const std::vector<KeyColumn> columns, ParseKeyColumns(text));
  std::vector<std::string> names;
  for (const KeyColumn& column : columns) {
    if (column.weight != 1) return internal::Invalid("only key columns take a weight");
    names.push_back(column.name);
  }
  return names;
}

absl::StatusOr<bool> ParseOnOff(std::string_view text) {
  if (text == "on" || text == "off") return text == "on";
  return internal::Invalid("expected on or off, not \"", text, "\"");
}

class ClusterCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Describe("cluster", "Rewrite the rows as clustered Parquet files", kDetails);
    DeclareInputs(flags, &paths_);
    flags.Text("--out", "DIR", &directory_, "The directory to write").Required().Path(Flag::kNeeds);
    flags.Switch("--overwrite", &options_.overwrite, "Replace an earlier output of this command");
    flags.Text("--where", "SQL", &options_.where,
               "Write only the partitions that match. --overwrite then keeps the others");
    key_.Declare(flags);
    queries_.Declare(flags).help += ". For --by auto to choose from, or --order tiles to train on";
    cuts_.Declare(flags, "1GB");
    parquet::RewriteOptions& rewrite = options_.rewrite;
    flags.Value("--bloom", "COLUMNS", &rewrite.bloom_columns, ParseColumnNames,
                "Columns that get Bloom filters (default: those that have them)");
    flags.Switch("--no-bloom", &no_bloom_, "Write no Bloom filters").Excludes("--bloom");
    flags.Value("--page-checksums", "on|off", &rewrite.page_checksums, ParseOnOff,
                "Whether pages get checksums (default: as in the input)");
    flags.Text("--codec", "NAME", &rewrite.codec,
               "snappy, zstd, gzip, brotli, lz4 or uncompressed (default: the input's)");
    flags.Count("--codec-level", &rewrite.codec_level, 0, 22, "The codec's compression level");
    flags.Count("--seed", &rewrite.seed, 0, UINT64_MAX, "Of the sample (default: 0)");
    budget_.Declare(flags);
    flags.Text("--spill-dir", "DIR", &spill_directory_,
               "Where rows wait that do not fit in memory (default: beside the output)");
  }

  absl::Status Run(Console& console) override {
    parquet::RewriteOptions& rewrite = options_.rewrite;
    LAKECURVE_ASSIGN_OR_RETURN(rewrite.key, key_.Load());
    LAKECURVE_RETURN_IF_ERROR(CheckUsage());
    LAKECURVE_ASSIGN_OR_RETURN(const parquet::Input input, parquet::Input::Find(paths_));
    options_.dialect = queries_.sql().dialect;
    options_.time_zone = queries_.sql().time_zone;
    if (!rewrite.key) {
      LAKECURVE_ASSIGN_OR_RETURN(
          const parquet::Input chosen,
          input.Where({options_.where, options_.dialect, options_.time_zone}));
      LAKECURVE_RETURN_IF_ERROR(CheckOneKey(chosen));
      LAKECURVE_ASSIGN_OR_RETURN(rewrite.spec, ChooseSpec(chosen, console));
    }
    rewrite.keep_bloom_filters = !no_bloom_;
    rewrite.file_count = cuts_.file_count.value_or(0);
    rewrite.target_file_bytes = cuts_.file_bytes.value_or(rewrite.target_file_bytes);
    rewrite.size_tolerance = cuts_.size_tolerance;
    rewrite.row_group_rows = cuts_.row_group_rows.value_or(0);
    rewrite.collect_statistics = false;

    LAKECURVE_ASSIGN_OR_RETURN(const parquet::RewriteResult result, Write(input, console));
    for (const std::string& warning : result.warnings) console.Warn(warning);
    if (const std::optional<Key>& key = rewrite.key ? rewrite.key : result.key) {
      LAKECURVE_RETURN_IF_ERROR(key_.Save(*key));
    }
    Report(result, console);
    return absl::OkStatus();
  }

 private:
  absl::Status CheckUsage() const {
    if (key_.automatic() && !queries_.given()) return UsageError("--by auto needs --queries");
    if (queries_.given() && !key_.automatic() && key_.order() != Order::kTiles) {
      return UsageError("--queries needs --by auto or --order tiles");
    }
    return absl::OkStatus();
  }

  absl::Status CheckOneKey(const parquet::Input& input) const {
    if (!key_.saves() || input.partition_directories().size() == 1) return absl::OkStatus();
    return UsageError(
        "--save-key stores one key, but each partition gets its own. Pick one with --where, or fit "
        "a key for all with `lakecurve key --save-key` and pass it as --key");
  }

  absl::StatusOr<KeySpec> ChooseSpec(const parquet::Input& input, Console& console) const {
    if (key_.automatic()) return Advised(input, console);
    KeySpec spec = key_.spec();
    if (queries_.given()) {
      LAKECURVE_ASSIGN_OR_RETURN(const std::vector<Field> fields, parquet::ReadFields(input));
      LAKECURVE_ASSIGN_OR_RETURN(const Workload workload, queries_.Load(fields, console));
      LAKECURVE_RETURN_IF_ERROR(internal::TrainTiles(workload.filters, fields, spec));
    }
    return spec;
  }

  absl::StatusOr<KeySpec> Advised(const parquet::Input& input, Console& console) const {
    AdviseOptions options{.cuts = cuts_.options(), .order = key_.order()};
    if (!cuts_.file_count && !cuts_.file_bytes) {
      options.cuts.file_bytes = options_.rewrite.target_file_bytes;
    }
    LAKECURVE_ASSIGN_OR_RETURN(Advice advice,
                               AdviseInput(input, queries_, options, budget_, console));
    KeySpec spec = key_.spec();
    spec.columns = std::move(advice.spec.columns);
    spec.tiles = std::move(advice.spec.tiles);
    spec.order = advice.spec.order;
    console.Note(Cat("chose --by ", ShellQuote(FormatKeyColumns(spec.columns)), " --order ",
                     OrderName(spec.order)));
    for (const std::string& note : advice.notes) console.Note(note);
    return spec;
  }

  absl::StatusOr<parquet::RewriteResult> Write(const parquet::Input& input, Console& console) {
    parquet::Resources& resources = options_.rewrite.resources = budget_.resources(console);
    resources.spill_directory = spill_directory_;
    resources.progress = [show = resources.progress](const parquet::Progress& progress) {
      LAKECURVE_RETURN_IF_ERROR(InterruptGuard::Check());
      return show(progress);
    };
    const InterruptGuard guard;
    absl::StatusOr<parquet::RewriteResult> result = parquet::Cluster(input, directory_, options_);
    if (result.ok()) {
      InterruptGuard::Dismiss();
    } else if (absl::IsCancelled(result.status())) {
      console.Error("interrupted; nothing was written");
    }
    return result;
  }

  void Report(const parquet::RewriteResult& result, Console& console) const {
    const parquet::RewriteOptions& rewrite = options_.rewrite;
    const KeySpec& spec = rewrite.key ? rewrite.key->spec() : rewrite.spec;
    uint64_t bytes = 0;
    uint64_t row_groups = 0;
    for (const parquet::WrittenFile& file : result.files) {
      bytes += file.size_bytes;
      row_groups += file.row_group_offsets.size();
    }
    if (console.json()) {
      Json by = Json::Array();
      for (const KeyColumn& column : spec.columns) by.Push(column.name);
      console.PrintJson(Json::Object({{"rows", result.row_count},
                                      {"files", result.files.size()},
                                      {"row_groups", row_groups},
                                      {"bytes", bytes},
                                      {"spilled_bytes", result.spilled_bytes},
                                      {"by", by},
                                      {"order", OrderName(spec.order)}}));
      return;
    }
    console.Print(Cat("Wrote ", FormatCount(result.row_count, "row"), " to ", directory_, " as ",
                      FormatCount(result.files.size(), "file"), " (",
                      FormatBytes(static_cast<double>(bytes)), ", ",
                      FormatCount(row_groups, "row group"), "), in ", OrderName(spec.order),
                      " order of ", FormatKeyColumns(spec.columns), ".\n"));
  }

  std::vector<std::string> paths_;
  std::string directory_;
  std::string spill_directory_;
  bool no_bloom_ = false;
  KeyFlags key_;
  QueryFlags queries_;
  CutFlags cuts_;
  BudgetFlags budget_;
  parquet::ClusterOptions options_;
};

}  // namespace

std::unique_ptr<Command> MakeClusterCommand() { return std::make_unique<ClusterCommand>(); }

}  // namespace lakecurve::cli
