// Draws files as the rectangles that their min/max statistics span on two columns.
//
//   const Axis x = Axis::OfBounds(files, 0), y = Axis::OfBounds(files, 1);
//   page.Figure(DrawBoxes(x, y, {{.title = "current", .files = files}}));

#ifndef LAKECURVE_SRC_REPORT_BOX_PLOT_H_
#define LAKECURVE_SRC_REPORT_BOX_PLOT_H_

#include <cstddef>
#include <string>
#include <vector>

#include "column/value.h"
#include "lakecurve/column/name.h"
#include "lakecurve/column/view.h"
#include "lakecurve/prune/statistics.h"

namespace lakecurve::report {

// Places a column's values between 0 and 1.
class Axis {
 public:
  // Numbers, dates and times are placed linearly, unless outliers would crowd most of them into a
  // corner. Those, and the other types, are placed by their rank among `values`.
  Axis(Field field, const ColumnView& values);

  // From the bounds of the column at `column` in files.fields().
  static Axis OfBounds(const Statistics& files, size_t column);

  // No column: files are stacked in their order. For a key of one column.
  Axis() = default;

  bool has_column() const { return !field_.name.empty(); }
  const std::string& name() const { return field_.name; }
  std::string Title() const;

  // Where the stretch of the axis that stands for `value` begins and ends.
  double Begin(const internal::Value& value) const;
  double End(const internal::Value& value) const;

  std::string FirstLabel() const;
  std::string LastLabel() const;

 private:
  double Linear(const internal::Value& value) const;
  std::string Label(const internal::Value& value) const;

  Field field_;
  std::vector<internal::Value> sorted_;
  bool linear_ = false;
};

struct BoxPanel {
  std::string title;
  std::string caption;
  Statistics files;  // Columns are found by the axes' names. An unknown bound spans its axis.
};

// An SVG image of the panels, up to `panels_per_row` side by side. Of more than 4,096 files, an
// even selection is drawn.
std::string DrawBoxes(const Axis& x, const Axis& y, const std::vector<BoxPanel>& panels,
                      size_t panels_per_row = 3);

}  // namespace lakecurve::report

#endif  // LAKECURVE_SRC_REPORT_BOX_PLOT_H_
