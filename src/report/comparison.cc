#include <algorithm>
#include <vector>

#include "base/status.h"
#include "key/specs.h"
#include "report/html.h"
#include "report/layouts.h"
#include "report/results.h"
#include "report/text.h"

namespace lakecurve::report {
namespace {

using internal::Cat;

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

std::string Title(const CompareReport& report) {
  return Cat("Clustering by ", FormatKeyColumns(report.columns));
}

std::vector<std::string> KeyNames(const CompareReport& report) {
  return internal::KeyColumnNames({.columns = report.columns});
}

std::string Setting(const Table& table, const CompareOptions& options,
                    const CompareReport& report) {
  std::string text = FormatCount(table.total_rows, "row");
  if (table.total_bytes > 0) text += Cat(", ", FormatBytes(table.total_bytes));
  if (table.row_count() < table.total_rows) {
    text += Cat(", simulated on a sample of ", FormatCount(table.row_count()));
  }
  if (options.stats_length > 0) {
    text += Cat(", string statistics cut to ", FormatCount(options.stats_length, "character"));
  }
  if (!options.workloads.empty()) {
    return Cat(text, ".\nMean files opened, over ",
               FormatCount(options.workloads[0].filters.size(), "statement"), ":");
  }
  return Cat(text, ".\nMean files opened by generated filters on ",
             report.columns.size() > 1 ? "each column and on all together:" : "the column:");
}

}  // namespace

Rendering Render(const Table& table, const CompareOptions& options, const CompareReport& report) {
  Json layouts = Json::Array();
  for (const LayoutReport& layout : report.layouts) {
    layouts.Push(LayoutToJson(layout, report.workloads));
  }
  return {Cat(Title(report), "\n", Setting(table, options, report), "\n\n",
              FormatTable(CostTable(report))),
          Json::Object({{"by", Json::ArrayOf(KeyNames(report))},
                        {"rows", table.total_rows},
                        {"rows_simulated", table.row_count()},
                        {"layouts", layouts},
                        {"warnings", Json::ArrayOf(report.warnings)}})};
}

absl::StatusOr<std::string> ToHtml(const Table& table, const CompareOptions& options,
                                   const CompareReport& report) {
  HtmlPage page(Title(report));
  page.Paragraph(Setting(table, options, report));
  page.Table(CostTable(report));
  for (const std::string& warning : report.warnings) page.Paragraph("Warning: " + warning);
  LAKECURVE_RETURN_IF_ERROR(AddPictures(table, KeyNames(report), report.layouts, page));
  return page.ToString();
}

}  // namespace lakecurve::report
