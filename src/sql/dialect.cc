#include <algorithm>
#include <iterator>
#include <optional>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "base/status.h"
#include "lakecurve/sql/predicate.h"
#include "sql/time_text.h"

namespace lakecurve {
namespace {

constexpr std::string_view kNames[] = {"any", "duckdb", "spark", "trino", "postgres"};

// Abseil would take a path for a name, too.
bool IsZoneName(std::string_view name) {
  return !name.empty() && absl::ascii_isalpha(name[0]) && std::ranges::all_of(name, [](char c) {
    return absl::ascii_isalnum(c) || std::string_view("/_+-").find(c) != std::string_view::npos;
  });
}

}  // namespace

absl::StatusOr<Dialect> ParseDialect(std::string_view name) {
  for (size_t i = 0; i < std::size(kNames); ++i) {
    if (absl::EqualsIgnoreCase(internal::ToAbsl(name), internal::ToAbsl(kNames[i]))) {
      return static_cast<Dialect>(i);
    }
  }
  return internal::Invalid("unknown dialect \"", name,
                           "\"; use duckdb, spark, trino, postgres or any");
}

absl::StatusOr<absl::TimeZone> ParseTimeZone(std::string_view name) {
  if (const std::optional<int64_t> seconds = internal::ParseOffset(name)) {
    return absl::FixedTimeZone(static_cast<int>(*seconds));
  }
  absl::TimeZone zone;
  if (IsZoneName(name) && absl::LoadTimeZone(std::string(name), &zone)) return zone;
  return internal::Invalid("unknown time zone \"", name,
                           "\"; use UTC, an offset such as -06:00, or a name such as Europe/Oslo");
}

}  // namespace lakecurve
