#include "report/layouts.h"

#include <vector>

#include "base/status.h"
#include "report/box_plot.h"
#include "report/text.h"

namespace lakecurve::report {

using internal::Cat;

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

}  // namespace lakecurve::report
