// The two programs. Each runs the command that `arguments` name, which do not include the program's
// own name, and returns the exit status.

#ifndef LAKECURVE_SRC_CLI_PROGRAM_H_
#define LAKECURVE_SRC_CLI_PROGRAM_H_

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "cli/console.h"
#include "cli/flags/input_flags.h"

namespace lakecurve::cli {

int RunLakecurve(std::span<const std::string> arguments);

// The commands of `lakecurve-table` that only read. The others are written in Python.
int RunLakecurveTable(std::span<const std::string> arguments, TableOpener open,
                      std::function<absl::Status()> check_interrupt,
                      std::function<void(std::string_view, int)> report_error);

// Their names and summaries.
std::vector<std::pair<std::string, std::string>> ListTableCommands();

}  // namespace lakecurve::cli

#endif  // LAKECURVE_SRC_CLI_PROGRAM_H_
