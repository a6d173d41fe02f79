// Where a command speaks: results to standard output, progress and warnings to standard error.

#ifndef LAKECURVE_SRC_CLI_CONSOLE_H_
#define LAKECURVE_SRC_CLI_CONSOLE_H_

#include <chrono>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "lakecurve/simulate/table.h"
#include "report/results.h"

namespace lakecurve::cli {

inline constexpr int kExitDone = 0;
inline constexpr int kExitFailed = 1;
inline constexpr int kExitUsage = 2;
inline constexpr int kExitInterrupted = 130;

// What the process that runs a command adds to its console.
struct Host {
  std::string prefix;  // Of notes, warnings and errors.
  // For a host that catches signals itself: fails once the command should stop.
  std::function<absl::Status()> check_interrupt;
  // For a host that prints errors itself. It is also given the exit status.
  std::function<void(std::string_view, int)> report_error;
};

// Threads may share one. Control characters in text, which may come from data, are escaped.
class Console {
 public:
  explicit Console(Host host, bool json = false, bool quiet = false);

  // Whether --json was given.
  bool json() const { return json_; }

  void Show(const report::Rendering& result);  // In the form that was asked for.
  void Print(std::string_view text);           // For results that stream. Adds no newline.

  // One line each. --quiet hides notes, but not warnings or errors.
  void Note(std::string_view message);
  void Warn(std::string_view message);
  int Fail(std::string_view message, int exit_status);  // Returns that status.

  // For the library's long calls. Short work shows nothing. After that a terminal gets one line
  // that changes, and a log gets a line every few seconds.
  ProgressCallback progress();
  void ShowProgress(const Progress& progress);

  // Fails if some of the results could not be written.
  absl::Status Flush();

 private:
  using Clock = std::chrono::steady_clock;

  void Say(std::string_view prefix, std::string_view message);
  void EraseProgress();

  const Host host_;
  const bool json_;
  const bool quiet_;
  const bool terminal_;
  std::mutex mutex_;
  std::optional<Clock::time_point> next_progress_;  // Unset until the work starts.
  bool progress_shown_ = false;
};

}  // namespace lakecurve::cli

#endif  // LAKECURVE_SRC_CLI_CONSOLE_H_
