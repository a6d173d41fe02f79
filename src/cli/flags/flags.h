// Declares a command's flags as plain data, so that only program.cc has to compile CLI11.

#ifndef LAKECURVE_SRC_CLI_FLAGS_FLAGS_H_
#define LAKECURVE_SRC_CLI_FLAGS_FLAGS_H_

#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "base/quantity.h"

namespace lakecurve::cli {

// An error in how the flags were combined, as opposed to one in the data.
absl::Status UsageError(std::string_view message);
bool IsUsageError(const absl::Status& status);

struct Flag {
  // What the command does with the path that is the flag's value.
  enum Use : uint8_t {
    kNoPath,
    kNeeds,  // Reads it, or makes a directory there. No other flag may write there.
    kWritesFile,
  };

  Flag& Path(Use path_use) {
    use = path_use;
    return *this;
  }
  Flag& Required() {
    required = true;
    return *this;
  }
  Flag& Excludes(std::string other) {
    excludes = std::move(other);
    return *this;
  }

  std::string name;         // "--files", or "INPUT" for a positional argument.
  std::string placeholder;  // "N". Empty for a switch.
  std::string help;
  // Called with each value given. An error is reported as wrong usage, after the flag's name.
  std::function<absl::Status(std::string_view)> store;
  bool required = false;
  bool repeats = false;  // A positional argument takes several values; an option may come again.
  std::string excludes;  // A flag declared earlier that cannot be combined with this one.
  Use use = kNoPath;
  std::vector<std::string> given;  // The values, once parsed.
};

// A target keeps its value unless its flag is given, and must outlive the parsing. It may be a
// std::optional, to tell whether the flag was given.
struct Flags {
  // `summary` is one line for the list of commands. `details` follow the flags, and then come the
  // examples, each of which is the arguments after the command's name.
  void Describe(std::string command_name, std::string summary_line, std::string details_text,
                std::vector<std::string> example_arguments) {
    name = std::move(command_name);
    summary = std::move(summary_line);
    details = std::move(details_text);
    examples = std::move(example_arguments);
  }

  Flag& Add(Flag flag) { return list.emplace_back(std::move(flag)); }

  // A value that `parse`, from std::string_view to an absl::StatusOr, converts.
  template <typename Target, typename Parse>
  Flag& Value(std::string flag, std::string placeholder, Target* target, Parse parse,
              std::string help) {
    return Add({std::move(flag), std::move(placeholder), std::move(help),
                [target, parse](std::string_view text) {
                  auto value = parse(text);
                  if (!value.ok()) return value.status();
                  *target = *std::move(value);
                  return absl::OkStatus();
                }});
  }

  template <typename Target>
  Flag& Text(std::string flag, std::string placeholder, Target* target, std::string help) {
    return Value(std::move(flag), std::move(placeholder), target, NonEmpty, std::move(help));
  }

  template <typename Target>
  Flag& Count(std::string flag, Target* target, uint64_t min, uint64_t max, std::string help) {
    const auto parse = [min, max](std::string_view text) {
      return internal::ParseCount(text, min, max);
    };
    return Value(std::move(flag), "N", target, parse, std::move(help));
  }

  template <typename Target>
  Flag& Size(std::string flag, Target* target_bytes, std::string help) {
    return Value(std::move(flag), "SIZE", target_bytes, internal::ParseSize, std::move(help));
  }

  Flag& Switch(std::string flag, bool* target, std::string help) {
    return Add({std::move(flag), "", std::move(help), [target](std::string_view) {
                  *target = true;
                  return absl::OkStatus();
                }});
  }

  static absl::StatusOr<std::string> NonEmpty(std::string_view text) {
    if (text.empty()) return absl::InvalidArgumentError("the value is empty");
    return std::string(text);
  }

  std::string name;
  std::string summary;
  std::string details;
  std::vector<std::string> examples;
  std::deque<Flag> list;
};

}  // namespace lakecurve::cli

#endif  // LAKECURVE_SRC_CLI_FLAGS_FLAGS_H_
