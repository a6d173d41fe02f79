// What `lakecurve-table` takes from the `lakecurve` command.

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/status.h"
#include "cli/program.h"
#include "nanobind/stl/map.h"
#include "nanobind/stl/optional.h"
#include "nanobind/stl/pair.h"
#include "nanobind/stl/string.h"
#include "nanobind/stl/string_view.h"
#include "nanobind/stl/vector.h"
#include "python/bindings.h"
#include "python/calls.h"
#include "report/text.h"

namespace lakecurve::python {
namespace {

int RunTableCommand(const std::vector<nb::bytes>& arguments, const nb::callable& open) {
  std::vector<std::string> words;
  words.reserve(arguments.size());
  for (const nb::bytes& argument : arguments) words.emplace_back(ViewOf(argument));
  Callbacks callbacks;
  using Opened = std::pair<parquet::Input, size_t>;
  const auto open_table = [&](const cli::TableAddress& table) -> absl::StatusOr<Opened> {
    std::optional<Opened> opened;
    LAKECURVE_RETURN_IF_ERROR(callbacks.Run(
        [&] { opened = nb::cast<Opened>(open(table.name, table.catalog, table.options)); }));
    return *std::move(opened);
  };
  return callbacks.Call([&]() -> absl::StatusOr<int> {
    return cli::RunLakecurveTable(words, open_table, [&] { return callbacks.CheckSignals(); });
  });
}

}  // namespace

void BindCommands(nb::module_& module) {
  module.def("table_commands", cli::ListTableCommands);
  module.def("run_table_command", RunTableCommand);
  module.def("format_bytes", report::FormatBytes);
  module.def("format_count", nb::overload_cast<uint64_t, std::string_view>(report::FormatCount));
  module.def("escape_controls",
             [](const nb::bytes& text) { return ToBytes(report::EscapeControls(ViewOf(text))); });
}

}  // namespace lakecurve::python
