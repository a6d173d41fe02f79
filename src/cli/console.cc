#include "cli/console.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <string>
#include <utility>

#include "base/status.h"
#include "report/text.h"

namespace lakecurve::cli {
namespace {

using internal::Cat;
using report::EscapeControls;
using std::chrono::milliseconds;

constexpr milliseconds kSilentStart{1000};
constexpr milliseconds kTerminalInterval{100};
constexpr milliseconds kLogInterval{5000};

void Write(std::string_view text, std::FILE* stream) {
  std::fwrite(text.data(), 1, text.size(), stream);
}

}  // namespace

Console::Console(Host host, bool json, bool quiet)
    : host_(std::move(host)), json_(json), quiet_(quiet), terminal_(isatty(STDERR_FILENO) != 0) {}

void Console::Print(std::string_view text) {
  const std::lock_guard lock(mutex_);
  EraseProgress();
  Write(EscapeControls(text), stdout);
}

void Console::Show(const report::Rendering& result) {
  const std::lock_guard lock(mutex_);
  EraseProgress();
  Write(json_ ? result.json.ToString() + "\n" : EscapeControls(result.text), stdout);
}

void Console::Note(std::string_view message) {
  if (!quiet_) Say("note: ", message);
}

void Console::Warn(std::string_view message) { Say("warning: ", message); }

int Console::Fail(std::string_view message, int exit_status) {
  if (host_.report_error) {
    Flush().IgnoreError();
    host_.report_error(message, exit_status);
  } else {
    Say("error: ", message);
  }
  return exit_status;
}

ProgressCallback Console::progress() {
  return [this](const Progress& progress) {
    ShowProgress(progress);
    return host_.check_interrupt ? host_.check_interrupt() : absl::OkStatus();
  };
}

void Console::ShowProgress(const Progress& progress) {
  if (quiet_) return;
  const std::lock_guard lock(mutex_);
  const Clock::time_point now = Clock::now();
  if (!next_progress_) next_progress_ = now + kSilentStart;
  if (now < *next_progress_) return;
  next_progress_ = now + (terminal_ ? kTerminalInterval : kLogInterval);

  const auto [stage, done, total] = progress;
  std::string line = EscapeControls(stage);
  if (total > 0) {
    line += Cat(": ", std::min(done, total) * 100 / total, "%");
  } else if (done > 0) {
    line += Cat(": ", report::FormatCount(done));
  }
  EraseProgress();
  Write(terminal_ ? line : line + "\n", stderr);
  progress_shown_ = terminal_;
}

absl::Status Console::Flush() {
  const std::lock_guard lock(mutex_);
  EraseProgress();
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return absl::OkStatus();
  return absl::DataLossError(Cat("cannot write to standard output: ", std::strerror(errno)));
}

void Console::Say(std::string_view prefix, std::string_view message) {
  const std::lock_guard lock(mutex_);
  EraseProgress();
  std::fflush(stdout);
  Write(Cat(host_.prefix, prefix, EscapeControls(message), "\n"), stderr);
}

void Console::EraseProgress() {
  if (progress_shown_) Write("\r\x1b[K", stderr);
  progress_shown_ = false;
}

}  // namespace lakecurve::cli
