#include <cmath>
#include <utility>
#include <vector>

#include "base/status.h"
#include "key/specs.h"
#include "report/log_summary.h"
#include "report/results.h"
#include "report/text.h"

namespace lakecurve::report {
namespace {

using internal::Cat;

std::vector<std::string> ForecastRow(std::string name, const Forecast& forecast) {
  return {
      std::move(name),
      Cat(FormatFixed(forecast.cost.files, 1), " of ", FormatCount(forecast.file_count)),
      Cat(FormatFixed(forecast.cost.row_groups, 1), " of ", FormatCount(forecast.row_group_count)),
      FormatBytes(forecast.bytes),
      FormatPercent(forecast.cost.row_share),
      FormatPercent(forecast.background_share)};
}

std::string ToText(const Advice& advice, const std::string& command) {
  const bool is_learned = advice.spec.order != advice.fixed_spec.order;
  const std::string_view fixed = OrderName(advice.fixed_spec.order);
  std::vector<std::vector<std::string>> rows = {
      {"a query reads", "files", "row groups", "bytes", "of the table", "unlogged*"},
      ForecastRow("now", advice.before),
      ForecastRow("clustered", advice.after)};
  if (is_learned) rows.push_back(ForecastRow(Cat("the best ", fixed, " key"), advice.fixed));
  std::string text = Cat("Best key: ", FormatKeyColumns(advice.spec.columns), " in ",
                         FormatOrder(advice.spec), " order\n\n", FormatTable(rows),
                         "* What filters that the log lacks read: each on one value or narrow "
                         "range of any column.\n\n");
  if (advice.held_out_queries > 0) {
    text += Cat("Learned from ", FormatCount(advice.training_queries),
                " queries, and chosen by the other ", FormatCount(advice.held_out_queries));
    if (is_learned) {
      text += Cat(", which read ", FormatPercent(std::abs(advice.held_out_gain)),
                  advice.held_out_gain < 0 ? " more" : " less", " than under the ", fixed, " key");
    }
    text += ".\n";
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
                       {"mean_bytes_read", forecast.bytes},
                       {"share_read", forecast.cost.row_share},
                       {"share_read_without_functions", forecast.plain_share},
                       {"share_read_unlogged", forecast.background_share}});
}

Json WeightsOf(const KeySpec& spec) {
  Json weights = Json::Array();
  for (const KeyColumn& column : spec.columns) weights.Push(column.weight);
  return weights;
}

Json ToJson(const Advice& advice, const std::string& command) {
  Json redundant = Json::Array();
  for (const RedundantColumn& column : advice.redundant) {
    redundant.Push(Json::Object({{"name", column.name},
                                 {"follows", column.follows},
                                 {"rank_correlation", column.rank_correlation}}));
  }
  return Json::Object(
      {{"by", Json::ArrayOf(internal::KeyColumnNames(advice.spec))},
       {"weights", WeightsOf(advice.spec)},
       {"order", FormatOrder(advice.spec)},
       {"before", ToJson(advice.before)},
       {"after", ToJson(advice.after)},
       {"best_fixed",
        Json::Object({{"by", Json::ArrayOf(internal::KeyColumnNames(advice.fixed_spec))},
                      {"weights", WeightsOf(advice.fixed_spec)},
                      {"order", FormatOrder(advice.fixed_spec)},
                      {"after", ToJson(advice.fixed)}})},
       {"held_out_gain", advice.held_out_gain},
       {"worth_rewriting", advice.worth_rewriting},
       {"break_even_queries", advice.break_even_queries > 0 ? advice.break_even_queries : Json()},
       {"log_too_short", advice.log_too_short},
       {"training_queries", advice.training_queries},
       {"held_out_queries", advice.held_out_queries},
       {"log", Render(advice.log).json},
       {"redundant", redundant},
       {"notes", Json::ArrayOf(advice.notes)},
       {"command", command}});
}

}  // namespace

Rendering Render(const Advice& advice, const std::string& command) {
  return {ToText(advice, command), ToJson(advice, command)};
}

}  // namespace lakecurve::report
