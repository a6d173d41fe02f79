// `lakecurve compare`: simulates the orders on a user's table.

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "cli/command.h"
#include "cli/files.h"
#include "cli/html.h"
#include "cli/simulation.h"
#include "cli/text.h"
#include "key/geo.h"
#include "parquet/input/read.h"
#include "simulate/storage.h"

namespace lakecurve::cli {
namespace {

using internal::Cat;

absl::StatusOr<std::vector<Order>> ParseOrders(std::string_view text) {
  std::vector<Order> orders;
  for (const absl::string_view name : absl::StrSplit(internal::ToAbsl(text), ',')) {
    LAKECURVE_ASSIGN_OR_RETURN(const Order order,
                               ParseOrder(internal::ToStd(absl::StripAsciiWhitespace(name))));
    if (std::ranges::count(orders, order) == 0) orders.push_back(order);
  }
  return orders;
}

TextTable CostTable(const CompareReport& report) {
  const bool has_mean = report.workloads.size() > 1;
  const bool has_row_groups = std::ranges::any_of(report.layouts, [](const LayoutReport& layout) {
    return layout.statistics.row_groups.container_count() > layout.statistics.file_ends.size();
  });
  TextTable table = {{"layout", "files"}};
  table[0].insert(table[0].end(), report.workloads.begin(), report.workloads.end());
  if (has_mean) table[0].emplace_back("mean");
  if (has_row_groups) table[0].emplace_back("row groups read");
  table[0].emplace_back("rows read");
  for (const LayoutReport& layout : report.layouts) {
    const LayoutStatistics& statistics = layout.statistics;
    std::vector<std::string> row = {layout.name, FormatCount(statistics.files.container_count())};
    for (const Cost& cost : layout.costs) row.push_back(FormatFixed(cost.files, 1));
    if (has_mean) row.push_back(FormatFixed(layout.mean.files, 1));
    if (has_row_groups) {
      row.push_back(Cat(FormatFixed(layout.mean.row_groups, 1), " of ",
                        FormatCount(statistics.row_groups.container_count())));
    }
    row.push_back(FormatPercent(layout.mean.row_share));
    table.push_back(row);
  }
  return table;
}

Json ToJson(const Table& table, const std::vector<std::string>& by, const CompareReport& report) {
  Json layouts = Json::Array();
  for (const LayoutReport& layout : report.layouts) {
    layouts.Push(LayoutToJson(layout, report.workloads));
  }
  return Json::Object({{"by", Json::ArrayOf(by)},
                       {"rows", table.total_rows},
                       {"rows_simulated", table.row_count()},
                       {"layouts", layouts},
                       {"warnings", Json::ArrayOf(report.warnings)}});
}

class CompareCommand final : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Describe(
        "compare", "Show how many files queries would open under each order; writes no data",
        "Without --queries, it generates filters on each key column and on all together.\n\n"
        "Examples:\n"
        "  lakecurve compare flights.parquet --by dest,time_hour --files 100\n"
        "  lakecurve compare sales/ --by day,store --queries log.sql --html report.html");
    DeclareInputs(flags, &paths_);
    flags.Value("--by", "COLUMNS", &spec_.columns, ParseKeyColumns, kKeyColumnsHelp).Required();
    flags.Value("--order", "NAMES", &options_.orders, ParseOrders,
                "The orders to try, such as hilbert,delta-hilbert (default: all that suit the "
                "columns)");
    cuts_.Declare(flags, kSimulatedCutHelp);
    queries_.Declare(flags);
    DeclareStatsLength(flags, &options_.stats_length);
    DeclareOrderOptions(flags, &spec_);
    DeclareSeed(flags, &options_.seed, "Seed of the sample and the generated filters");
    budget_.Declare(flags);
    DeclareHtml(flags, &html_path_);
  }

  absl::Status Run(Console& console) override {
    LAKECURVE_ASSIGN_OR_RETURN(const Table table, Load(console));
    options_.cuts = cuts_.options();
    options_.progress = ShowSteps(console);
    LAKECURVE_ASSIGN_OR_RETURN(const CompareReport report, Compare(table, spec_, options_));
    for (const std::string& warning : report.warnings) console.Warn(warning);

    const std::vector<std::string> by = internal::KeyColumnNames({.columns = report.columns});
    const std::string title = Cat("Clustering by ", FormatKeyColumns(report.columns));
    if (!html_path_.empty()) {
      HtmlPage page(title);
      page.Paragraph(Setting(table));
      page.Table(CostTable(report));
      for (const std::string& warning : report.warnings) page.Paragraph("Warning: " + warning);
      LAKECURVE_RETURN_IF_ERROR(AddPictures(table, by, report.layouts, page));
      LAKECURVE_RETURN_IF_ERROR(WriteFile(html_path_, page.ToString()));
    }
    if (console.json()) {
      console.PrintJson(ToJson(table, by, report));
    } else {
      console.Print(Cat(title, "\n", Setting(table), "\n\n", FormatTable(CostTable(report))));
    }
    return absl::OkStatus();
  }

 private:
  // Reads the queries, and the columns that they or the key name.
  absl::StatusOr<Table> Load(Console& console) {
    LAKECURVE_ASSIGN_OR_RETURN(const parquet::Input input, parquet::Input::Find(paths_));
    LAKECURVE_ASSIGN_OR_RETURN(const std::vector<Field> fields, parquet::ReadFields(input));
    for (const Order order : options_.orders) {
      spec_.order = order;
      internal::ExpandGeoStruct(fields, spec_);
    }
    std::vector<std::string> names = internal::KeyColumnNames(spec_);
    if (queries_.given()) {
      LAKECURVE_ASSIGN_OR_RETURN(options_.workloads.emplace_back(), queries_.Load(fields, console));
      for (const std::string& name : FilteredColumns(options_.workloads[0])) names.push_back(name);
    }
    return LoadTable(input, names, budget_, options_.seed, console);
  }

  std::string Setting(const Table& table) const {
    std::string text =
        Cat(FormatCount(table.total_rows, "row"), ", ", FormatBytes(table.total_bytes));
    if (table.row_count() < table.total_rows) {
      text += Cat(", simulated on a sample of ", FormatCount(table.row_count()));
    }
    if (options_.stats_length > 0) {
      text += Cat(", string statistics cut to ", FormatCount(options_.stats_length, "character"));
    }
    if (queries_.given()) {
      return Cat(text, ".\nMean files opened, over ",
                 FormatCount(options_.workloads[0].filters.size(), "statement"), ":");
    }
    return Cat(text, ".\nMean files opened by generated filters on ",
               spec_.columns.size() > 1 ? "each column and on all together:" : "the column:");
  }

  std::vector<std::string> paths_;
  KeySpec spec_;
  CompareOptions options_;
  CutFlags cuts_;
  QueryFlags queries_;
  BudgetFlags budget_;
  std::string html_path_;
};

}  // namespace

std::unique_ptr<Command> MakeCompareCommand() { return std::make_unique<CompareCommand>(); }

}  // namespace lakecurve::cli
