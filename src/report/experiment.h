// The results of the published experiments.

#ifndef LAKECURVE_SRC_REPORT_EXPERIMENT_H_
#define LAKECURVE_SRC_REPORT_EXPERIMENT_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "report/results.h"
#include "simulate/published.h"

namespace lakecurve::report {

struct ExperimentRun {
  bool is_ssb = false;
  uint64_t seed = 0;
  const internal::Experiment& experiment;
  std::vector<LayoutReport> layouts;
};

Rendering Render(const ExperimentRun& run);
absl::StatusOr<std::string> ToHtml(const ExperimentRun& run);

}  // namespace lakecurve::report

#endif  // LAKECURVE_SRC_REPORT_EXPERIMENT_H_
