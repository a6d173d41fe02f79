// What the reports of simulated layouts share.

#ifndef LAKECURVE_SRC_REPORT_LAYOUTS_H_
#define LAKECURVE_SRC_REPORT_LAYOUTS_H_

#include <span>
#include <string>

#include "absl/status/status.h"
#include "lakecurve/simulate/compare.h"
#include "report/html.h"
#include "report/json.h"

namespace lakecurve::report {

// A layout's counts and mean costs, with the files that each of `workloads` opens.
Json LayoutToJson(const LayoutReport& layout, std::span<const std::string> workloads);

// Adds a picture of each layout's files on the first two of `columns`, or on the only one.
absl::Status AddPictures(const Table& table, std::span<const std::string> columns,
                         std::span<const LayoutReport> layouts, HtmlPage& page);

}  // namespace lakecurve::report

#endif  // LAKECURVE_SRC_REPORT_LAYOUTS_H_
