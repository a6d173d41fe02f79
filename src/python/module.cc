#include <optional>
#include <string_view>

#include "base/quantity.h"
#include "lakecurve/base/cpu.h"
#include "nanobind/nanobind.h"
#include "nanobind/stl/optional.h"
#include "nanobind/stl/string_view.h"
#include "python/bindings.h"
#include "python/calls.h"

namespace lakecurve::python {
namespace {

void InitSql(Sql* self, std::optional<std::string_view> dialect,
             std::optional<std::string_view> time_zone) {
  Sql sql{Check(ParseDialect(dialect.value_or("any")))};
  if (time_zone) sql.time_zone = Check(ParseTimeZone(*time_zone));
  new (self) Sql(sql);
}

void BindAll(nanobind::module_& module) {
  // Objects that outlive the interpreter, as in Spark's workers, are not leaks of ours.
  nanobind::set_leak_warnings(false);
  Check(CheckCpuSetting());

  module.attr("VERSION") = LAKECURVE_PYTHON_VERSION;
  module.def("cpu_target", CpuTargetName);
  module.def("parse_size", [](std::string_view text) { return Check(internal::ParseSize(text)); });
  nanobind::class_<Sql>(module, "Sql")
      .def("__init__", InitSql, nanobind::arg("dialect").none(), nanobind::arg("time_zone").none());
  BindCurves(module);
  BindKeys(module);
  BindCuts(module);
  BindPlan(module);
  BindRewrite(module);
  BindInput(module);
  BindJudging(module);
  BindCommands(module);
}

}  // namespace
}  // namespace lakecurve::python

NB_MODULE(_native, module) {  // NOLINT(performance-unnecessary-value-param)
  lakecurve::python::BindAll(module);
}
