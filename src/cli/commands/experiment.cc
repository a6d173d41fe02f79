// `lakecurve experiment`: reruns the published experiments.

#include "report/experiment.h"

#include <memory>
#include <optional>
#include <string>

#include "base/status.h"
#include "cli/commands/command.h"
#include "cli/files.h"
#include "cli/flags/shared_flags.h"
#include "simulate/published.h"

namespace lakecurve::cli {
namespace {

constexpr size_t kDefaultSsbRows = 2'000'000;

class ExperimentCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Describe("experiment", "Rerun a published experiment on generated data", "",
                   {"", "--seed 7 --html grid.html", "ssb --rows 5M"});
    flags.Value(
        "NAME", "grid|ssb", &is_ssb_,
        [](std::string_view name) -> absl::StatusOr<bool> {
          if (name == "grid" || name == "ssb") return name == "ssb";
          return internal::Invalid("expected grid or ssb, not \"", name, "\"");
        },
        "grid (default): two columns in 64 files. ssb: three string columns of the Star Schema "
        "Benchmark in 1,000 files");
    DeclareSeed(flags, &seed_, "Seed of the rows and queries");
    flags.Count("--rows", &row_count_, 1000, 1'000'000'000,
                "ssb: rows to generate, at about 100 bytes of memory each (default: 2M)");
    DeclareHtml(flags, &html_path_);
  }

  absl::Status Run(Console& console) override {
    if (row_count_ && !is_ssb_) return UsageError("--rows applies only to `experiment ssb`");
    LAKECURVE_ASSIGN_OR_RETURN(
        const internal::Experiment experiment,
        is_ssb_ ? internal::SsbExperiment(row_count_.value_or(kDefaultSsbRows), seed_)
                : internal::GridExperiment(seed_));
    report::ExperimentRun run{is_ssb_, seed_, experiment};
    LAKECURVE_ASSIGN_OR_RETURN(run.layouts,
                               internal::RunExperiment(experiment, console.progress()));
    if (!html_path_.empty()) {
      LAKECURVE_ASSIGN_OR_RETURN(const std::string page, report::ToHtml(run));
      LAKECURVE_RETURN_IF_ERROR(WriteFile(html_path_, page));
    }
    console.Show(report::Render(run));
    return absl::OkStatus();
  }

 private:
  bool is_ssb_ = false;
  uint64_t seed_ = internal::kPublishedSeed;
  std::optional<size_t> row_count_;
  std::string html_path_;
};

}  // namespace

std::unique_ptr<Command> MakeExperimentCommand() { return std::make_unique<ExperimentCommand>(); }

}  // namespace lakecurve::cli
