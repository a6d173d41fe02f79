// Each operation's result as text for people, JSON for scripts and, for some, a page with pictures.
// The commands and the Python package print these and nothing of their own.

#ifndef LAKECURVE_SRC_REPORT_RESULTS_H_
#define LAKECURVE_SRC_REPORT_RESULTS_H_

#include <string>

#include "absl/status/statusor.h"
#include "lakecurve/advise/advise.h"
#include "lakecurve/parquet/explain.h"
#include "lakecurve/parquet/input.h"
#include "lakecurve/parquet/inspect.h"
#include "lakecurve/parquet/rewrite.h"
#include "lakecurve/simulate/compare.h"
#include "report/json.h"

namespace lakecurve::report {

struct Rendering {
  std::string text;  // Ends in a newline.
  Json json;
};

inline constexpr char kDepthLegend[] =
    "Depth is the number of files that a filter on one value opens.";

Rendering Render(const parquet::Input& input, const parquet::Explanation& explanation);

Rendering Render(const parquet::Input& input, const parquet::Inspection& inspection);
std::string ToHtml(const parquet::Input& input, const parquet::Inspection& inspection);

// `table` and `options` are those that Compare was given.
Rendering Render(const Table& table, const CompareOptions& options, const CompareReport& report);
absl::StatusOr<std::string> ToHtml(const Table& table, const CompareOptions& options,
                                   const CompareReport& report);

// `command` is the one that applies the advice, or empty.
Rendering Render(const Advice& advice, const std::string& command);

// What Cluster wrote of `input` by `spec`.
Rendering Render(const parquet::Input& input, const KeySpec& spec,
                 const parquet::RewriteResult& result);

}  // namespace lakecurve::report

#endif  // LAKECURVE_SRC_REPORT_RESULTS_H_
