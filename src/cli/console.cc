#include "cli/console.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <string>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "cli/text.h"

namespace lakecurve::cli {
namespace {

using internal::Cat;
using std::chrono::milliseconds;

constexpr milliseconds kSilentStart{1000};
constexpr milliseconds kTerminalInterval{100};
constexpr milliseconds kLogInterval{5000};

void Write(std::string_view text, std::FILE* stream) {
  std::fwrite(text.data(), 1, text.size(), stream);
}

// Keeps a file's contents from sending commands to the user's terminal. Some take them as the
// characters U+0080 to U+009F too.
std::string EscapeControls(std::string_view text) {
  std::string escaped;
  escaped.reserve(text.size());
  for (size_t i = 0; i < text.size(); ++i) {
    const bool is_high = text[i] == '\xc2' && i + 1 < text.size() && (text[i + 1] & 0xe0) == 0x80;
    if (is_high) ++i;
    const auto byte = static_cast<unsigned char>(text[i]);
    if (is_high || (byte < 0x20 && byte != '\n' && byte != '\t') || byte == 0x7f) {
      absl::StrAppend(&escaped, "\\x", absl::Hex(byte, absl::kZeroPad2));
    } else {
      escaped += text[i];
    }
  }
  return escaped;
}

}  // namespace

Console::Console(bool json, bool quiet)
    : json_(json),
      quiet_(quiet),
      terminal_(isatty(STDERR_FILENO) != 0),
      next_progress_(Clock::now() + kSilentStart) {}

void Console::Print(std::string_view text) {
  const std::lock_guard lock(mutex_);
  EraseProgress();
  Write(EscapeControls(text), stdout);
}

void Console::PrintJson(const Json& value) {
  const std::lock_guard lock(mutex_);
  EraseProgress();
  Write(value.ToString() + "\n", stdout);
}

void Console::Note(std::string_view message) {
  if (!quiet_) Say("note: ", message);
}

void Console::Warn(std::string_view message) { Say("warning: ", message); }
void Console::Error(std::string_view message) { Say("error: ", message); }

void Console::Progress(std::string_view stage, uint64_t done, uint64_t total) {
  if (quiet_) return;
  const std::lock_guard lock(mutex_);
  const Clock::time_point now = Clock::now();
  if (now < next_progress_) return;
  next_progress_ = now + (terminal_ ? kTerminalInterval : kLogInterval);

  std::string line = EscapeControls(stage);
  if (total > 0) {
    line += Cat(": ", std::min(done, total) * 100 / total, "%");
  } else if (done > 0) {
    line += Cat(": ", FormatCount(done));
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
  Write(Cat(prefix, EscapeControls(message), "\n"), stderr);
}

void Console::EraseProgress() {
  if (progress_shown_) Write("\r\x1b[K", stderr);
  progress_shown_ = false;
}

}  // namespace lakecurve::cli
