// Parses the arguments and runs a command. The only source that includes CLI11.

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <deque>
#include <exception>
#include <new>
#include <string>
#include <vector>

#include "absl/strings/cord.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/status.h"
#include "cli/command.h"
#include "cli/files.h"
#include "lakecurve/base/cpu.h"

namespace lakecurve::cli {
namespace {

using internal::Cat;

constexpr int kExitDone = 0;
constexpr int kExitFailed = 1;
constexpr int kExitUsage = 2;

constexpr char kUsagePayload[] = "lakecurve/usage";

constexpr size_t kHelpIndent = 28;
constexpr size_t kHelpWidth = 100;

std::string WrapHelp(const std::string& help) {
  std::string wrapped;
  size_t column = kHelpIndent;
  for (const absl::string_view word : absl::StrSplit(help, ' ')) {
    if (column + 1 + word.size() > kHelpWidth) {
      wrapped += '\n';
      column = kHelpIndent;
    } else if (!wrapped.empty()) {
      wrapped += ' ';
      ++column;
    }
    absl::StrAppend(&wrapped, word);
    column += word.size();
  }
  return wrapped;
}

void AddFlag(Flag& flag, CLI::App& app) {
  const auto store = [&flag](const CLI::results_t& values) {
    for (const std::string& value : values) {
      const absl::Status status = flag.store(value);
      if (!status.ok()) throw CLI::ValidationError(flag.name, std::string(status.message()));
      flag.given.push_back(value);
    }
    return true;
  };
  const std::string help = WrapHelp(flag.required ? flag.help + " (required)" : flag.help);
  CLI::Option* const option = flag.placeholder.empty()
                                  ? app.add_flag_callback(
                                        flag.name, [store] { store({""}); }, help)
                                  : app.add_option(flag.name, store, help);
  option->required(flag.required);
  option->option_text(flag.placeholder.empty() ? " " : flag.placeholder);
  if (flag.repeats) option->expected(1, -1)->allow_extra_args();
  if (!flag.excludes.empty()) option->excludes(flag.excludes);
}

int ReportUsage(std::string_view message, const CLI::App& app) {
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  const std::string command = chosen.empty() ? "" : chosen[0]->get_name() + " ";
  Console(false, false).Error(Cat(message, "\nRun `lakecurve ", command, "--help` for usage."));
  return kExitUsage;
}

absl::Status CheckPaths(const Flags& flags) {
  for (const Flag& written : flags.list) {
    if (written.use != Flag::kWritesFile || written.given.empty()) continue;
    for (const Flag& needed : flags.list) {
      for (const std::string& path : needed.given) {
        if (needed.use != Flag::kNeeds || !IsAtOrBelow(written.given.back(), path)) continue;
        return internal::Invalid(written.name, " ", written.given.back(), " would change ", path,
                                 ", which is given as ", needed.name, "; choose another place");
      }
    }
  }
  return absl::OkStatus();
}

// The libraries throw nothing themselves, but allocators and Arrow may.
absl::Status RunGuarded(Command& command, const Flags& flags, Console& console) {
  try {
    LAKECURVE_RETURN_IF_ERROR(CheckPaths(flags));
    LAKECURVE_RETURN_IF_ERROR(command.Run(console));
    return console.Flush();
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError("out of memory; try a smaller --memory");
  } catch (const std::exception& error) {
    return absl::InternalError(error.what());
  }
}

}  // namespace

absl::Status UsageError(std::string_view message) {
  absl::Status status = internal::Invalid(message);
  status.SetPayload(kUsagePayload, absl::Cord());
  return status;
}

int RunProgram(std::span<const std::unique_ptr<Command>> commands, int argc, char** argv) {
  if (const absl::Status status = CheckCpuSetting(); !status.ok()) {
    Console(false, false).Error(internal::ToStd(status.message()));
    return kExitUsage;
  }
  CLI::App app("Clusters tables on several columns, so that queries skip most of their files.",
               "lakecurve");
  app.get_formatter()->column_width(kHelpIndent);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.set_version_flag("--version",
                       Cat("lakecurve ", LAKECURVE_VERSION, " (CPU target: ", CpuTargetName(), ")"),
                       "Print the version and the CPU target in use");
  app.footer(
      "Run `lakecurve COMMAND --help` for a command's options and examples.\n"
      "Exit status: 0 done, 1 failed, 2 wrong usage.");
  app.require_subcommand(0, 1);

  bool json = false;
  bool quiet = false;
  Command* chosen = nullptr;
  const Flags* chosen_flags = nullptr;
  std::deque<Flags> declared;
  std::vector<std::string> names;
  for (const std::unique_ptr<Command>& command : commands) {
    Flags& flags = declared.emplace_back();
    command->Declare(flags);
    if (flags.has_json) flags.Switch("--json", &json, "Print the result as JSON");
    flags.Switch("-q,--quiet", &quiet, "Show no progress or notes");
    CLI::App& subcommand = *app.add_subcommand(flags.name, flags.summary);
    subcommand.group("Commands")->footer(flags.details);
    subcommand.callback([&] {
      chosen = command.get();
      chosen_flags = &flags;
    });
    for (Flag& flag : flags.list) AddFlag(flag, subcommand);
    names.push_back(flags.name);
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    if (!app.get_subcommands().empty()) return ReportUsage(error.what(), app);
  }
  if (chosen == nullptr) {
    const std::string found = argc > 1 ? Cat(", not \"", argv[1], "\"") : "";
    return ReportUsage(Cat("expected a command (", absl::StrJoin(names, ", "), ")", found), app);
  }

  Console console(json, quiet);
  const absl::Status status = RunGuarded(*chosen, *chosen_flags, console);
  if (status.ok()) return kExitDone;
  const std::string_view message = internal::ToStd(status.message());
  if (status.GetPayload(kUsagePayload)) return ReportUsage(message, app);
  console.Error(message);
  return kExitFailed;
}

}  // namespace lakecurve::cli
