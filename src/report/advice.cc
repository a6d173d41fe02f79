#include <vector>

#include "base/status.h"
#include "key/specs.h"
#include "report/results.h"
#include "report/text.h"

namespace lakecurve::report {
namespace {

using internal::Cat;

std::vector<std::string> ForecastRow(const char* name, const Forecast& forecast) {
  return {
      name, Cat(FormatFixed(forecast.cost.files, 1), " of ", FormatCount(forecast.file_count)),
      Cat(FormatFixed(forecast.cost.row_groups, 1), " of ", FormatCount(forecast.row_group_count)),
      FormatBytes(forecast.bytes), FormatPercent(forecast.cost.row_share)};
}

std::string ToText(const Advice& advice, const std::string& command) {
  std::string text =
      Cat("Best key: ", FormatKeyColumns(advice.spec.columns), " in ", OrderName(advice.spec.order),
          " order\n\n",
          FormatTable({{"a query reads", "files", "row groups", "bytes", "of the table"},
                       ForecastRow("now", advice.before),
                       ForecastRow("clustered", advice.after)}),
          "\n");
  if (advice.held_out_queries > 0) {
    text +=
        Cat("Chosen on ", FormatCount(advice.training_queries),
            " queries, and measured on the other ", FormatCount(advice.held_out_queries), ".\n");
  }
  for (const std::string& note : advice.notes) text += note + "\n";
  if (command.empty()) return text;
  return Cat(text,
             advice.worth_rewriting ? "\nTo apply it:" : "\nTo apply it all the same:", "\n  ",
             command, "\n");
}

Json ToJson(const Forecast& forecast) {
  return Json::Object({{"files", forecast.file_count},
                       {"row_groups", forecast.row_group_count},
                       {"mean_files_opened", forecast.cost.files},
                       {"mean_row_groups_read", forecast.cost.row_groups},
                       {"mean_rows_read", forecast.cost.rows},
                       {"mean_bytes_read", forecast.bytes}});
}

Json ToJson(const Advice& advice, const std::string& command) {
  Json weights = Json::Array();
  for (const KeyColumn& column : advice.spec.columns) weights.Push(column.weight);
  Json redundant = Json::Array();
  for (const RedundantColumn& column : advice.redundant) {
    redundant.Push(Json::Object({{"name", column.name},
                                 {"follows", column.follows},
                                 {"rank_correlation", column.rank_correlation}}));
  }
  return Json::Object(
      {{"by", Json::ArrayOf(internal::KeyColumnNames(advice.spec))},
       {"weights", weights},
       {"order", OrderName(advice.spec.order)},
       {"before", ToJson(advice.before)},
       {"after", ToJson(advice.after)},
       {"worth_rewriting", advice.worth_rewriting},
       {"break_even_queries", advice.break_even_queries > 0 ? advice.break_even_queries : Json()},
       {"log_too_short", advice.log_too_short},
       {"training_queries", advice.training_queries},
       {"held_out_queries", advice.held_out_queries},
       {"redundant", redundant},
       {"notes", Json::ArrayOf(advice.notes)},
       {"command", command}});
}

}  // namespace

Rendering Render(const Advice& advice, const std::string& command) {
  return {ToText(advice, command), ToJson(advice, command)};
}

}  // namespace lakecurve::report
