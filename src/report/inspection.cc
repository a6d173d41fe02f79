#include <algorithm>
#include <vector>

#include "base/status.h"
#include "report/box_plot.h"
#include "report/html.h"
#include "report/results.h"
#include "report/text.h"

namespace lakecurve::report {
namespace {

using internal::Cat;
using parquet::InspectedColumn;
using parquet::Inspection;

constexpr size_t kMaxDrawnColumns = 4;

double FileShare(const Inspection& inspection, const InspectedColumn& column) {
  return column.files.mean_depth / std::max<size_t>(inspection.files.container_count(), 1);
}

double RowGroupShare(const Inspection& inspection, const InspectedColumn& column) {
  return column.row_groups.mean_depth / std::max<uint64_t>(inspection.row_group_count, 1);
}

Json ToJson(const parquet::Input& input, const Inspection& inspection) {
  const bool judged = inspection.verdict != Verdict::kNone;
  Json columns = Json::Array();
  for (size_t c = 0; const InspectedColumn& column : inspection.columns) {
    columns.Push(Json::Object({{"name", inspection.files.fields()[c++].name},
                               {"mean_depth", column.files.mean_depth},
                               {"max_depth", column.files.max_depth},
                               {"file_share", FileShare(inspection, column)},
                               {"row_group_share", RowGroupShare(inspection, column)},
                               {"files_without_bounds", column.files.unbounded_count},
                               {"clustered_depth", judged ? column.clustered_depth : Json()}}));
  }
  const Json verdicts[] = {Json(), "leave", "recluster", "undivided"};
  return Json::Object({{"files", input.files().size()},
                       {"partitions", input.partition_directories().size()},
                       {"row_groups", inspection.row_group_count},
                       {"rows", inspection.row_count},
                       {"bytes", inspection.total_bytes},
                       {"file_bytes", Json::Object({{"min", inspection.min_file_bytes},
                                                    {"median", inspection.median_file_bytes},
                                                    {"max", inspection.max_file_bytes}})},
                       {"columns", columns},
                       {"verdict", verdicts[static_cast<int>(inspection.verdict)]},
                       {"summary", inspection.summary},
                       {"warnings", Json::ArrayOf(inspection.warnings)}});
}

std::string Contents(const parquet::Input& input, const Inspection& inspection) {
  const std::string partitions =
      input.partition_fields().empty()
          ? ""
          : Cat(FormatCount(input.partition_directories().size(), "partition"), ", ");
  return Cat(partitions, FormatCount(input.files().size(), "file"), ", ",
             FormatCount(inspection.row_group_count, "row group"), ", ",
             FormatCount(inspection.row_count, "row"), ", ", FormatBytes(inspection.total_bytes));
}

std::string Sizes(const Inspection& inspection) {
  return Cat("File sizes: smallest ", FormatBytes(inspection.min_file_bytes), ", median ",
             FormatBytes(inspection.median_file_bytes), ", largest ",
             FormatBytes(inspection.max_file_bytes));
}

TextTable Depths(const Inspection& inspection) {
  const bool judged = inspection.verdict != Verdict::kNone;
  TextTable table = {{"column", "mean depth", "max depth", "files opened", "row groups opened"}};
  if (judged) table[0].emplace_back("ideal depth");
  for (size_t c = 0; const InspectedColumn& column : inspection.columns) {
    table.push_back({inspection.files.fields()[c++].name, FormatFixed(column.files.mean_depth, 1),
                     FormatCount(column.files.max_depth),
                     FormatPercent(FileShare(inspection, column)),
                     FormatPercent(RowGroupShare(inspection, column))});
    if (judged) table.back().push_back(FormatFixed(column.clustered_depth, 1));
  }
  return table;
}

std::string Conclusion(const Inspection& inspection) {
  return inspection.verdict == Verdict::kNone ? "Name key columns with --by to get a verdict."
                                              : inspection.summary;
}

}  // namespace

Rendering Render(const parquet::Input& input, const Inspection& inspection) {
  return {
      Cat(Contents(input, inspection), "\n", Sizes(inspection), "\n\n",
          FormatTable(Depths(inspection)), "\n", kDepthLegend, "\n", Conclusion(inspection), "\n"),
      ToJson(input, inspection)};
}

std::string ToHtml(const parquet::Input& input, const Inspection& inspection) {
  HtmlPage page(
      Cat("Clustering of ", input.roots()[0], input.roots().size() > 1 ? " and more" : ""));
  page.Paragraph(Conclusion(inspection));
  page.Paragraph(Cat(Contents(input, inspection), ". ", Sizes(inspection), "."));
  page.Table(Depths(inspection));
  page.Paragraph(kDepthLegend);
  for (const std::string& warning : inspection.warnings) page.Paragraph(Cat("Warning: ", warning));

  page.Heading("The min/max box of each file");
  const Statistics& files = inspection.files;
  const std::vector<BoxPanel> panel = {
      {.caption = FormatCount(files.container_count(), "file"), .files = files}};
  const size_t count = std::min(files.fields().size(), kMaxDrawnColumns);
  if (count == 1) page.Figure(DrawBoxes(Axis::OfBounds(files, 0), Axis(), panel));
  for (size_t x = 0; x < count; ++x) {
    for (size_t y = x + 1; y < count; ++y) {
      page.Figure(DrawBoxes(Axis::OfBounds(files, x), Axis::OfBounds(files, y), panel));
    }
  }
  return page.ToString();
}

}  // namespace lakecurve::report
