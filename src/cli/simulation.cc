#include "cli/simulation.h"

#include <vector>

#include "base/status.h"
#include "cli/box_plot.h"
#include "cli/text.h"
#include "lakecurve/parquet/table.h"
#include "parquet/input/read.h"

namespace lakecurve::cli {

using internal::Cat;

absl::StatusOr<Table> LoadTable(const parquet::Input& input, std::span<const std::string> names,
                                const BudgetFlags& budget, uint64_t seed, Console& console) {
  LAKECURVE_ASSIGN_OR_RETURN(
      Table table,
      parquet::ReadTable(input, names, {.seed = seed, .resources = budget.resources(console)}));
  if (table.row_count() < table.total_rows) {
    console.Note(Cat("sampled ", FormatCount(table.row_count()), " of ",
                     FormatCount(table.total_rows, "row"), " to stay within ",
                     FormatBytes(budget.memory_bytes), "; a larger --memory takes more"));
  }
  return table;
}

StepCallback ShowSteps(Console& console) {
  return [&console](std::string_view stage, size_t steps_done, size_t step_count) {
    console.Progress(stage, steps_done, step_count);
    return absl::OkStatus();
  };
}

void DeclareSeed(Flags& flags, uint64_t* seed, const std::string& help) {
  flags.Count("--seed", seed, 0, UINT64_MAX, Cat(help, " (default: ", *seed, ")"));
}

Json LayoutToJson(const LayoutReport& layout, std::span<const std::string> workloads) {
  Json files_opened = Json::Object();
  for (size_t i = 0; i < workloads.size(); ++i) {
    files_opened.Set(workloads[i], layout.costs[i].files);
  }
  return Json::Object({{"name", layout.name},
                       {"files", layout.statistics.files.container_count()},
                       {"row_groups", layout.statistics.row_groups.container_count()},
                       {"files_opened", files_opened},
                       {"mean_files_opened", layout.mean.files},
                       {"mean_row_groups_read", layout.mean.row_groups},
                       {"mean_rows_read", layout.mean.rows}});
}

absl::Status AddPictures(const Table& table, std::span<const std::string> columns,
                         std::span<const LayoutReport> layouts, HtmlPage& page) {
  LAKECURVE_ASSIGN_OR_RETURN(const std::vector<ColumnView> values, table.Select(columns));
  const auto axis = [&](size_t i) {
    return i < values.size() ? Axis({columns[i], values[i].type()}, values[i]) : Axis();
  };
  std::vector<BoxPanel> panels;
  for (const LayoutReport& layout : layouts) {
    const Statistics& files = layout.statistics.files;
    panels.push_back({layout.name,
                      Cat("a query opens ", FormatFixed(layout.mean.files, 1), " of ",
                          FormatCount(files.container_count(), "file"), " on average"),
                      files});
  }
  page.Heading("The files");
  page.Paragraph(Cat(
      "Each rectangle spans one file's min and max. A query opens every file whose rectangle "
      "it touches, so small rectangles that do not overlap are best.",
      columns.size() > 2 ? " Files that overlap here may differ in the key's other columns." : ""));
  page.Figure(DrawBoxes(axis(0), axis(1), panels));
  return absl::OkStatus();
}

absl::StatusOr<Advice> AdviseInput(const parquet::Input& input, const QueryFlags& queries,
                                   AdviseOptions options, const BudgetFlags& budget,
                                   Console& console) {
  LAKECURVE_ASSIGN_OR_RETURN(const std::vector<Field> fields, parquet::ReadFields(input));
  LAKECURVE_ASSIGN_OR_RETURN(const Workload log, queries.Load(fields, console));
  Table table;  // With no columns to read, Advise says what is wrong with the log.
  if (const std::vector<std::string> names = FilteredColumns(log); !names.empty()) {
    LAKECURVE_ASSIGN_OR_RETURN(table, LoadTable(input, names, budget, options.seed, console));
  }
  options.progress = ShowSteps(console);
  return Advise(table, log, options);
}

}  // namespace lakecurve::cli
