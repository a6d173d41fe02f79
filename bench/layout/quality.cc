// The files that queries open under each order. docs/choosing-an-order.md describes the tables.
//
//   lakecurve_quality [FOLDER]    FOLDER holds the two real tables, which are left out without it.

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "lakecurve/simulate/simulate.h"
#include "lakecurve/simulate/synthetic.h"
#include "lakecurve/simulate/workload.h"
#include "simulate/published.h"
#include "simulate/training.h"
#include "tables.h"

namespace lakecurve::bench {
namespace {

struct Contender {
  const char* name;
  Order order;
  std::optional<double> size_tolerance;
};

constexpr Contender kEqualHilbert = {"hilbert, equal cuts", Order::kHilbert, 0};
constexpr Contender kHilbert = {"hilbert", Order::kHilbert};
constexpr Contender kTiles = {"tiles", Order::kTiles};

// How far any file of any layout has been from equal size.
double worst_size_error = 0;

LayoutStatistics Cluster(const Table& table, const Contender& contender, LayoutOptions options,
                         std::span<const Filter> training = {}) {
  KeySpec spec{.order = contender.order};
  for (const Field& field : table.fields) spec.columns.push_back({field.name});
  if (!training.empty() &&
      !internal::TrainTiles({.filters = {training.begin(), training.end()}}, table.fields, spec)
           .ok())
    std::abort();
  options.size_tolerance = contender.size_tolerance;
  const std::vector<ColumnView> rows = ViewsOf(table.columns);
  LayoutStatistics layout =
      Must(SummarizeLayout(table.fields, rows, Must(LayOut(spec, rows, options))));
  for (const int64_t size : layout.files.row_counts()) {
    const double share = 1.0 * size * options.file_count / table.row_count();
    worst_size_error = std::max(worst_size_error, std::abs(share - 1));
  }
  return layout;
}

double FilesOpened(const LayoutStatistics& layout, std::span<const Filter> filters) {
  return Must(Simulate(layout, filters)).files;
}

void ShowExperiment(const char* title, const internal::Experiment& experiment) {
  absl::PrintF("\n%-34s", title);
  for (const Workload& workload : experiment.workloads) absl::PrintF("%9s", workload.name);
  absl::PrintF("   row groups, at 8 a file\n");
  for (const Contender& contender : {kEqualHilbert, kHilbert, kTiles}) {
    const LayoutStatistics layout =
        Cluster(experiment.table, contender, {experiment.file_count, /*row_groups_per_file=*/8});
    absl::PrintF("  %-32s", contender.name);
    double row_groups = 0;
    for (const Workload& workload : experiment.workloads) {
      const Cost cost = Must(Simulate(layout, workload.filters));
      absl::PrintF("%9.2f", cost.files);
      row_groups += cost.row_groups / experiment.workloads.size();
    }
    absl::PrintF("%9.1f\n", row_groups);
  }
}

void ShowSubjects(const std::vector<std::function<Subject()>>& subjects) {
  absl::PrintF("\n%21s %-41s| lopsided filters, unseen in training\n", "", "even filters");
  absl::PrintF("%-14s %6s %10s %9s %9s %9s | %10s %9s %9s %9s\n", "table", "files", "equal cuts",
               "hilbert", "tiles", "saved", "equal cuts", "hilbert", "trained", "gain");
  for (const auto& make : subjects) {
    const Subject subject = make();
    const Table& table = subject.table;
    const LayoutOptions options = {subject.file_count};
    const LayoutStatistics equal = Cluster(table, kEqualHilbert, options);
    const LayoutStatistics hilbert = Cluster(table, kHilbert, options);
    const double before = FilesOpened(equal, subject.even);
    const double after = FilesOpened(Cluster(table, kTiles, options), subject.even);
    absl::PrintF("%-14s %6d %10.2f %9.2f %9.2f %8.1f%%", subject.name, subject.file_count, before,
                 FilesOpened(hilbert, subject.even), after, 100 * (1 - after / before));

    const std::vector<Filter> training = MakeFilters(table, subject.lopsided, 1000, 2);
    const std::vector<Filter> unseen = MakeFilters(table, subject.lopsided, 3000, 3);
    const double trained = FilesOpened(Cluster(table, kTiles, options, training), unseen);
    absl::PrintF(" | %10.2f %9.2f %9.2f %8.2fx\n", FilesOpened(equal, unseen),
                 FilesOpened(hilbert, unseen), trained, FilesOpened(equal, unseen) / trained);
  }
}

// No layout of N equal files on d uniform columns opens fewer than N^(1 - 1/d) on average.
void ShowSweep() {
  absl::PrintF("\nuniform columns, equality filters; in brackets, as a multiple of the bound\n");
  absl::PrintF("%7s %6s %8s %16s %16s %16s\n", "columns", "files", "bound", "equal cuts", "hilbert",
               "tiles");
  for (size_t column_count = 1; column_count <= 6; ++column_count) {
    const Table table = Must(UniformTable({1'000'000, std::vector(column_count, 10'000U)}));
    std::vector<Shape> shapes;
    shapes.reserve(column_count);
    for (size_t c = 0; c < column_count; ++c) shapes.push_back({{{c}}});
    const std::vector<Filter> filters = MakeFilters(table, shapes, 1000 * column_count, 1);
    for (const uint32_t file_count : {10, 30, 100, 300, 1000}) {
      const double bound = std::pow(file_count, 1 - 1.0 / column_count);
      absl::PrintF("%7d %6d %8.1f", column_count, file_count, bound);
      for (const Contender& contender : {kEqualHilbert, kHilbert, kTiles}) {
        const double opened = FilesOpened(Cluster(table, contender, {file_count}), filters);
        absl::PrintF(" %8.1f (%5.3f)", opened, opened / bound);
      }
      absl::PrintF("\n");
    }
  }
}

}  // namespace
}  // namespace lakecurve::bench

int main(int argc, char** argv) {
  namespace bench = lakecurve::bench;
  namespace internal = lakecurve::internal;
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  std::vector<std::function<bench::Subject()>> subjects = {
      bench::HotSpots, bench::StarSchema, bench::Customers, bench::Orders, bench::Payments};
  absl::PrintF("Mean files opened\n");
  if (argc > 1) {
    subjects.emplace_back([argv] { return bench::Flights(argv[1]); });
    subjects.emplace_back([argv] { return bench::Cities(argv[1]); });
  } else {
    absl::PrintF("The real tables are left out: name the folder that holds them.\n");
  }
  bench::ShowExperiment("64-file experiment", bench::Must(internal::GridExperiment()));
  bench::ShowExperiment("SSB, 1,000 files",
                        bench::Must(internal::SsbExperiment(5'000'000, internal::kPublishedSeed)));
  bench::ShowSubjects(subjects);
  bench::ShowSweep();
  absl::PrintF("\nEvery file was within %.1f%% of equal size.\n", 100 * bench::worst_size_error);
}
