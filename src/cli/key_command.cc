// `lakecurve key`: prints each row's key.

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "base/status.h"
#include "cli/command.h"
#include "cli/simulation.h"
#include "cli/text.h"
#include "key/geo.h"
#include "parquet/input/read.h"
#include "simulate/storage.h"
#include "simulate/train_tiles.h"

namespace lakecurve::cli {
namespace {

using internal::Cat;

// A sample misses a few extreme values. More than this share means that the data has moved on.
constexpr double kStaleShare = 0.01;

// Streams keys as lines or as JSON, so that a table of any size takes little memory.
class KeyPrinter {
 public:
  KeyPrinter(const Key& key, Console& console)
      : key_(key), console_(console), outside_(key.spec().columns.size()) {
    if (!console.json()) return;
    pending_ = Json::Object({{"by", Json::ArrayOf(internal::KeyColumnNames(key.spec()))},
                             {"order", OrderName(key.spec().order)},
                             {"key_bits", key.key_bits()},
                             {"fingerprint", absl::StrFormat("%016x", key.fingerprint())},
                             {"keys", Json::Array()}})
                   .ToString();
    const size_t inside_keys = pending_.rfind(']');
    ending_ = Cat("\n  ", pending_.substr(inside_keys), "\n");
    pending_.resize(inside_keys);
  }

  absl::Status Print(Batch rows) {
    const size_t width = key_.key_bytes();
    bytes_.resize(rows[0].size() * width);
    LAKECURVE_RETURN_IF_ERROR(key_.ComputeBytes(rows, scratch_, bytes_));
    LAKECURVE_RETURN_IF_ERROR(key_.CountOutOfRange(rows, outside_));
    const std::string hex =
        absl::BytesToHexString({reinterpret_cast<const char*>(bytes_.data()), bytes_.size()});
    for (size_t i = 0; i < rows[0].size(); ++i, ++row_count_) {
      if (console_.json()) pending_ += row_count_ == 0 ? "\n    \"" : ",\n    \"";
      pending_.append(hex, 2 * width * i, 2 * width);
      pending_ += console_.json() ? '"' : '\n';
    }
    console_.Print(pending_);
    pending_.clear();
    return console_.Flush();
  }

  void Finish() {
    console_.Print(pending_ + ending_);
    for (size_t c = 0; c < outside_.size(); ++c) {
      if (outside_[c] <= kStaleShare * row_count_) continue;
      console_.Warn(Cat(FormatPercent(1.0 * outside_[c] / row_count_), " of the values of ",
                        key_.spec().columns[c].name,
                        " lie outside the range that the key was fitted to, so they cluster ",
                        "poorly; fit it again"));
    }
  }

 private:
  const Key& key_;
  Console& console_;
  Scratch scratch_;
  std::vector<uint8_t> bytes_;
  std::vector<uint64_t> outside_;
  uint64_t row_count_ = 0;
  std::string pending_;
  std::string ending_;
};

class KeyCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Describe("key", "Print each row's key in hex, in input order",
                   "Keys sort as text. They compare only with keys of the same fit, so store that "
                   "with --save-key\nto key more rows later. Only tiles depend on the queries and "
                   "on how files are cut.\n\n"
                   "Examples:\n"
                   "  lakecurve key points.parquet --by x,y --scale raw --bits 10\n"
                   "  lakecurve key march/ --by day,store --save-key sales.key\n"
                   "  lakecurve key april/ --key sales.key");
    DeclareInputs(flags, &paths_);
    key_flags_.Declare(flags);
    cuts_.Declare(flags, kSimulatedCutHelp);
    queries_.Declare(flags);
    budget_.Declare(flags);
  }

  absl::Status Run(Console& console) override {
    LAKECURVE_ASSIGN_OR_RETURN(std::optional<Key> key, key_flags_.Load());
    if (queries_.given() && key_flags_.order() != Order::kTiles) {
      return UsageError("--queries has an effect only with --order tiles");
    }
    LAKECURVE_ASSIGN_OR_RETURN(const parquet::Input input, parquet::Input::Find(paths_));
    if (!key) {
      LAKECURVE_ASSIGN_OR_RETURN(key, Fit(input, console));
    }
    // Before the keys, whose reader may stop early.
    LAKECURVE_RETURN_IF_ERROR(key_flags_.Save(*key));

    KeyPrinter printer(*key, console);
    std::vector<Type> types;
    for (const KeyColumn& column : key->spec().columns) types.push_back(column.type);
    LAKECURVE_RETURN_IF_ERROR(parquet::ScanColumns(
        input, internal::KeyColumnNames(key->spec()),
        [&](Batch rows) { return printer.Print(rows); }, types));
    printer.Finish();
    return absl::OkStatus();
  }

 private:
  absl::StatusOr<Key> Fit(const parquet::Input& input, Console& console) const {
    LAKECURVE_ASSIGN_OR_RETURN(const std::vector<Field> fields, parquet::ReadFields(input));
    KeySpec spec = key_flags_.spec();
    internal::ExpandGeoStruct(fields, spec);
    if (queries_.given()) {
      LAKECURVE_ASSIGN_OR_RETURN(const Workload log, queries_.Load(fields, console));
      LAKECURVE_RETURN_IF_ERROR(internal::TrainTiles(log.filters, fields, spec));
    }
    LAKECURVE_ASSIGN_OR_RETURN(const Table table, LoadTable(input, internal::KeyColumnNames(spec),
                                                            budget_, /*seed=*/0, console));
    return internal::FitKeyToTable(table, std::move(spec), cuts_.options());
  }

  std::vector<std::string> paths_;
  KeyFlags key_flags_;
  CutFlags cuts_;
  QueryFlags queries_;
  BudgetFlags budget_;
};

}  // namespace

std::unique_ptr<Command> MakeKeyCommand() { return std::make_unique<KeyCommand>(); }

}  // namespace lakecurve::cli
