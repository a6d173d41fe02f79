// What became of the statements of a query log.

#ifndef LAKECURVE_SRC_REPORT_LOG_SUMMARY_H_
#define LAKECURVE_SRC_REPORT_LOG_SUMMARY_H_

#include "lakecurve/simulate/workload.h"
#include "report/results.h"

namespace lakecurve::report {

Rendering Render(const LogSummary& summary);

// Whether every statement was used in full, so that the summary need not be a warning.
bool IsUneventful(const LogSummary& summary);

}  // namespace lakecurve::report

#endif  // LAKECURVE_SRC_REPORT_LOG_SUMMARY_H_
