// The parts of the extension. lakecurve/_native.pyi gives their contracts.

#ifndef LAKECURVE_SRC_PYTHON_BINDINGS_H_
#define LAKECURVE_SRC_PYTHON_BINDINGS_H_

#include <optional>

#include "lakecurve/sql/predicate.h"
#include "nanobind/nanobind.h"

namespace lakecurve::python {

// How SQL is to be read.
struct Sql {
  Dialect dialect = Dialect::kAny;
  std::optional<absl::TimeZone> time_zone;
};

void BindCommands(nanobind::module_& module);
void BindCurves(nanobind::module_& module);
void BindKeys(nanobind::module_& module);
void BindCuts(nanobind::module_& module);
void BindInput(nanobind::module_& module);
void BindPlan(nanobind::module_& module);
void BindRewrite(nanobind::module_& module);
void BindJudging(nanobind::module_& module);

}  // namespace lakecurve::python

#endif  // LAKECURVE_SRC_PYTHON_BINDINGS_H_
