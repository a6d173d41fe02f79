#include "report/box_plot.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "column/ordinal.h"
#include "report/html.h"

namespace lakecurve::report {
namespace {

using internal::Cat;
using internal::Value;

constexpr size_t kMaxAxisValues = 4096;
constexpr size_t kMaxBoxes = 4096;

// A panel's measures, in pixels.
constexpr int kPlot = 290;
constexpr int kLeft = 30;
constexpr int kTop = 48;
constexpr int kPanelWidth = kLeft + kPlot + 20;
constexpr int kPanelHeight = kTop + kPlot + 46;

// At most `limit` characters, cut between two of them.
std::string Abbreviate(std::string text, size_t limit) {
  size_t characters = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if ((text[i] & 0xc0) != 0x80 && ++characters > limit) return text.substr(0, i) + "…";
  }
  return text;
}

struct Interval {
  double begin = 0;
  double end = 1;
};

std::vector<Interval> FileIntervals(const Axis& axis, const Statistics& files) {
  std::vector<Interval> intervals(files.container_count());
  if (!axis.has_column()) {
    const double step = 1.0 / intervals.size();
    for (size_t i = 0; i < intervals.size(); ++i) intervals[i] = {i * step, (i + 1) * step};
    return intervals;
  }
  const size_t column =
      std::ranges::find(files.fields(), axis.name(), &Field::name) - files.fields().begin();
  if (column == files.fields().size()) return intervals;
  const std::vector<Value> min = internal::ValuesOf(files.min(column).view());
  const std::vector<Value> max = internal::ValuesOf(files.max(column).view());
  for (size_t i = 0; i < intervals.size(); ++i) {
    const int64_t nulls = files.null_counts(column)[i];
    if (nulls >= 0 && nulls == files.row_counts()[i]) intervals[i].end = 0;  // Nulls sort first.
    if (min[i].valid) intervals[i].begin = axis.Begin(min[i]);
    if (max[i].valid) intervals[i].end = axis.End(max[i]);
  }
  return intervals;
}

std::string Text(int x, int y, std::string_view attributes, std::string_view text) {
  return Cat("<text x=\"", x, "\" y=\"", y, "\" ", attributes, ">", EscapeHtml(text), "</text>\n");
}

// The labels of an axis that runs from (0, 0) to (kPlot, 0).
std::string AxisLabels(const Axis& axis, int value_y, int title_y) {
  return Cat(Text(0, value_y, R"(font-size="10")", axis.FirstLabel()),
             Text(kPlot, value_y, R"(font-size="10" text-anchor="end")", axis.LastLabel()),
             Text(kPlot / 2, title_y, R"(text-anchor="middle")", axis.Title()));
}

std::string Rectangles(const Axis& x, const Axis& y, const Statistics& files) {
  const std::vector<Interval> xs = FileIntervals(x, files);
  const std::vector<Interval> ys = FileIntervals(y, files);
  std::string svg;
  for (size_t i = 0; i < xs.size(); i += (xs.size() + kMaxBoxes - 1) / kMaxBoxes) {
    // Steps of the golden angle give neighbouring files very different hues.
    const size_t hue = (210 + i * 137) % 360;
    absl::StrAppendFormat(
        &svg,
        "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"hsl(%d,70%%,50%%)\"/>\n",
        xs[i].begin * kPlot, (1 - ys[i].end) * kPlot,
        std::max(0.5, (xs[i].end - xs[i].begin) * kPlot),
        std::max(0.5, (ys[i].end - ys[i].begin) * kPlot), hue);
  }
  return svg;
}

std::string Panel(const Axis& x, const Axis& y, const BoxPanel& panel) {
  return Cat(Text(0, -26, R"(font-size="15" font-weight="600" fill="#1c2430")", panel.title),
             Text(0, -9, "", panel.caption),
             R"(<g fill-opacity="0.22" stroke="#1c2430" stroke-opacity="0.6" stroke-width="0.6">)",
             "\n", Rectangles(x, y, panel.files), "</g>\n",
             absl::StrFormat(R"(<rect width="%d" height="%d" fill="none" stroke="#8892a0"/>)",
                             kPlot, kPlot),
             AxisLabels(x, kPlot + 12, kPlot + 26), "<g transform=\"translate(0 ", kPlot,
             ") rotate(-90)\">\n", AxisLabels(y, -4, -16), "</g>\n");
}

}  // namespace

Axis::Axis(Field field, const ColumnView& values) : field_(std::move(field)) {
  const auto number = [this](const Value& v) { return internal::ApproximateValue(field_.type, v); };
  for (size_t row = 0; row < values.size(); row += 1 + values.size() / kMaxAxisValues) {
    Value value = internal::ValueAt(values, row);
    if (value.valid && std::isfinite(number(value))) sorted_.push_back(std::move(value));
  }
  std::ranges::sort(sorted_);
  if (sorted_.empty() || !internal::HasOrdinals(field_.type)) return;
  const size_t size = sorted_.size();
  const double range = number(sorted_.back()) - number(sorted_.front());
  const double bulk = number(sorted_[size * 9 / 10]) - number(sorted_[size / 10]);
  const bool has_heavy_value =
      sorted_[size / 4] == sorted_[size / 2] || sorted_[size / 2] == sorted_[size * 3 / 4];
  linear_ = std::isfinite(range) && bulk > range / 5 && !has_heavy_value;
}

Axis Axis::OfBounds(const Statistics& files, size_t column) {
  Column bounds = files.min(column);
  bounds.Append(files.max(column).view());
  return {files.fields()[column], bounds.view()};
}

std::string Axis::Title() const {
  if (!has_column()) return "files in order";
  return Abbreviate(name(), 32) + (linear_ ? "" : ", by rank");
}

double Axis::Linear(const Value& value) const {
  const double low = internal::ApproximateValue(field_.type, sorted_.front());
  const double high = internal::ApproximateValue(field_.type, sorted_.back());
  return std::clamp((internal::ApproximateValue(field_.type, value) - low) / (high - low), 0., 1.);
}

double Axis::Begin(const Value& value) const {
  if (sorted_.empty()) return 0;
  if (linear_) return Linear(value);
  return static_cast<double>(std::ranges::lower_bound(sorted_, value) - sorted_.begin()) /
         sorted_.size();
}

double Axis::End(const Value& value) const {
  if (sorted_.empty()) return 1;
  if (linear_) return Linear(value);
  return static_cast<double>(std::ranges::upper_bound(sorted_, value) - sorted_.begin()) /
         sorted_.size();
}

std::string Axis::Label(const Value& value) const {
  return Abbreviate(internal::FormatValue(field_.type, value), 19);
}

std::string Axis::FirstLabel() const { return sorted_.empty() ? "" : Label(sorted_.front()); }
std::string Axis::LastLabel() const { return sorted_.empty() ? "" : Label(sorted_.back()); }

std::string DrawBoxes(const Axis& x, const Axis& y, const std::vector<BoxPanel>& panels,
                      size_t panels_per_row) {
  const size_t width = kPanelWidth * std::min(panels.size(), panels_per_row);
  const size_t height = kPanelHeight * ((panels.size() + panels_per_row - 1) / panels_per_row);
  std::string svg = absl::StrFormat(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" viewBox="0 0 %1$d %2$d" )"
      R"(role="img" font-family="system-ui, sans-serif" font-size="12" fill="#566070">)"
      "\n<title>The min/max box of each file</title>\n"
      R"(<rect width="%1$d" height="%2$d" fill="#fff"/>)"
      "\n",
      width, height);
  for (size_t i = 0; i < panels.size(); ++i) {
    svg +=
        Cat("<g transform=\"translate(", kLeft + i % panels_per_row * kPanelWidth, " ",
            kTop + i / panels_per_row * kPanelHeight, ")\">\n", Panel(x, y, panels[i]), "</g>\n");
  }
  return svg + "</svg>\n";
}

}  // namespace lakecurve::report
