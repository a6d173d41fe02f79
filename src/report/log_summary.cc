#include "report/log_summary.h"

#include <string>
#include <utility>

#include "base/status.h"
#include "report/text.h"

namespace lakecurve::report {
namespace {

using internal::Cat;

struct Heading {
  LogSummary::Group LogSummary::* group;
  const char* words;
  const char* name;  // In JSON.
};

constexpr Heading kGroups[] = {{&LogSummary::used, "used", "used"},
                               {&LogSummary::other_tables, "on other tables", "other_tables"},
                               {&LogSummary::not_judged, "not judged", "not_judged"},
                               {&LogSummary::unreadable, "unreadable", "unreadable"},
                               {&LogSummary::not_queries, "not a query", "not_queries"}};
constexpr Heading kPartly = {&LogSummary::partly_judged, "used in part", "partly_judged"};

size_t StatementCount(const LogSummary& summary) {
  size_t count = 0;
  for (const Heading& heading : kGroups) count += (summary.*heading.group).count;
  return count;
}

// Adds the group's count and its examples.
void AddGroup(const LogSummary& summary, const Heading& heading, Rendering& result,
              Json& examples) {
  const LogSummary::Group& group = summary.*heading.group;
  const bool is_shown = group.count > 0 && !IsUneventful(summary);
  if (is_shown) result.text += Cat("  ", heading.words, ":\n");
  Json list = Json::Array();
  for (const auto& [place, sql, reason] : group.examples) {
    list.Push(Json::Object({{"place", place}, {"sql", sql}, {"reason", reason}}));
    if (!is_shown) continue;
    result.text += Cat("    ", place, ": ", reason, reason.empty() ? "" : "\n      ", sql, "\n");
  }
  result.json.Set(heading.name, group.count);
  examples.Set(heading.name, list);
}

}  // namespace

bool IsUneventful(const LogSummary& summary) {
  return summary.used.count == StatementCount(summary) && summary.partly_judged.count == 0;
}

Rendering Render(const LogSummary& summary) {
  const size_t total = StatementCount(summary);
  Rendering result{FormatCount(total, "statement"), Json::Object({{"statements", total}})};
  for (const char* separator = ": "; const Heading& heading : kGroups) {
    const size_t count = (summary.*heading.group).count;
    if (count == 0 && heading.group != &LogSummary::used) continue;
    result.text += Cat(std::exchange(separator, ", "), FormatCount(count), " ", heading.words);
  }
  result.text += "\n";
  if (summary.with_functions > 0) {
    result.text +=
        Cat("  ", FormatCount(summary.with_functions),
            " used with a function of a column, by which not every engine skips files\n");
  }
  if (summary.with_parameters > 0) {
    result.text += Cat("  ", FormatCount(summary.with_parameters),
                       " used with parameters, which stand for values of their columns\n");
  }
  Json examples = Json::Object();
  for (const Heading& heading : kGroups) AddGroup(summary, heading, result, examples);
  AddGroup(summary, kPartly, result, examples);
  result.json.Set("with_functions", summary.with_functions);
  result.json.Set("with_parameters", summary.with_parameters);
  result.json.Set("examples", examples);
  return result;
}

}  // namespace lakecurve::report
