#include "lakecurve/advise/advise.h"

#include <algorithm>
#include <span>
#include <utility>

#include "advise/key_search.h"
#include "advise/miniature.h"
#include "advise/redundancy.h"
#include "advise/verdict.h"
#include "base/random.h"
#include "base/status.h"
#include "simulate/storage.h"
#include "simulate/train_tiles.h"

namespace lakecurve {
namespace {

using internal::Invalid;

constexpr size_t kMaxKeyColumns = 4;
constexpr size_t kMaxCandidates = 32;

// A shorter log needs all its queries for the search.
constexpr size_t kFewestQueriesToSplit = 30;
// The search takes time in proportion to its queries, and gains nothing from more.
constexpr size_t kMaxSearchQueries = 1000;

// What a key must save over a simpler one.
constexpr double kSimplicityMargin = 0.03;

// The filters with those on the same columns together, and otherwise shuffled. Every n-th of them
// then makes a sample with the same mix of shapes as the log.
std::vector<Filter> GroupByShape(std::vector<Filter> filters, uint64_t seed) {
  internal::Random(seed).Shuffle(filters);
  std::ranges::stable_sort(filters, [](const Filter& a, const Filter& b) {
    return std::ranges::lexicographical_compare(a.fields(), b.fields(), {}, &Field::name,
                                                &Field::name);
  });
  return filters;
}

class Advisor {
 public:
  Advisor(const Table& table, const Workload& log, AdviseOptions options)
      : table_(table), log_(log), options_(std::move(options)) {}

  absl::StatusOr<Advice> Run() && {
    LAKECURVE_RETURN_IF_ERROR(Prepare());
    LAKECURVE_ASSIGN_OR_RETURN(const LayoutStatistics stored,
                               table_.files.empty() ? SummarizeClustered(table_, {}, advice_.cuts)
                                                    : SummarizeStored(table_));
    LAKECURVE_ASSIGN_OR_RETURN(advice_.before, Predict(stored));
    LAKECURVE_ASSIGN_OR_RETURN(std::vector<KeySpec> finalists, Search(stored));
    LAKECURVE_RETURN_IF_ERROR(ChooseAmong(std::move(finalists)));

    std::erase_if(advice_.redundant, [&](const RedundantColumn& column) {
      return std::ranges::count(advice_.spec.columns, column.name, &KeyColumn::name) > 0;
    });
    if (advice_.spec.order == Order::kTiles) {
      LAKECURVE_RETURN_IF_ERROR(internal::TrainTiles(log_.filters, table_.fields, advice_.spec));
    }
    if (advice_.spec.order == Order::kLinear && !options_.order) {
      advice_.notes.emplace_back("A plain sort is best for these queries.");
    }
    internal::AddVerdicts(judged_queries_, advice_);
    return std::move(advice_);
  }

 private:
  absl::Status Prepare() {
    if (options_.max_columns < 1 || options_.max_columns > kMaxKeyColumns) {
      return Invalid("max_columns must be 1 to ", kMaxKeyColumns, ", not ", options_.max_columns);
    }
    if ((options_.consider_tiles || options_.order == Order::kTiles) && !HasTiles()) {
      return Invalid("this build leaves out the tiles order (LAKECURVE_TILES=OFF)");
    }
    judged_queries_ =
        std::ranges::count_if(log_.filters, [](const Filter& f) { return !f.fields().empty(); });
    if (judged_queries_ == 0) {
      return Invalid("no query has a filter that statistics can judge, so no key would help");
    }
    LAKECURVE_RETURN_IF_ERROR(table_.Validate());
    LAKECURVE_RETURN_IF_ERROR(table_.Select(FilteredColumns(log_)).status());
    if (table_.row_count() == 0) return Invalid("the table has no rows to choose a key by");
    LAKECURVE_ASSIGN_OR_RETURN(options_.cuts, internal::ResolveCuts(table_, options_.cuts));
    advice_.cuts = options_.cuts;

    const bool splits = judged_queries_ >= kFewestQueriesToSplit;
    for (size_t i = 0; Filter& filter : GroupByShape(log_.filters, options_.seed)) {
      (splits && i++ % 3 == 1 ? held_out_ : training_).push_back(std::move(filter));
    }
    advice_.training_queries = training_.size();
    advice_.held_out_queries = held_out_.size();
    return absl::OkStatus();
  }

  // Finds a few good keys, from the training queries and a sample of the rows.
  absl::StatusOr<std::vector<KeySpec>> Search(const LayoutStatistics& stored) {
    std::vector<Filter> filters = training_;
    std::erase_if(filters, [](const Filter& filter) { return filter.fields().empty(); });
    if (const size_t size = filters.size(); size > kMaxSearchQueries) {
      for (size_t i = 1; i < kMaxSearchQueries; ++i) {
        filters[i] = filters[i * size / kMaxSearchQueries];
      }
      filters.resize(kMaxSearchQueries);
    }
    LAKECURVE_ASSIGN_OR_RETURN(const auto miniature,
                               internal::Miniature::Make(table_, stored, filters, options_));
    LAKECURVE_ASSIGN_OR_RETURN(const auto candidates, FindCandidates(miniature));
    size_t tried = 0;
    return internal::SearchKeys(candidates, options_.max_columns,
                                [&](const KeySpec& spec) -> absl::StatusOr<double> {
                                  LAKECURVE_RETURN_IF_ERROR(Report("trying keys", tried++, 0));
                                  return miniature.Score(spec);
                                });
  }

  absl::StatusOr<std::vector<internal::CandidateColumn>> FindCandidates(
      const internal::Miniature& miniature) {
    std::vector<internal::RankedColumn> columns;
    for (const std::string& name : FilteredColumns(log_)) {
      LAKECURVE_ASSIGN_OR_RETURN(const size_t c, FindColumn(table_.fields, name));
      if (columns.size() == kMaxCandidates || !miniature.Varies(c)) continue;
      columns.push_back({table_.fields[c].name, miniature.mid_ranks(c)});
    }
    if (columns.empty()) {
      return Invalid("the queries filter only on columns that are constant in each partition, ",
                     "so no key would help");
    }
    advice_.redundant = internal::FindRedundant(columns);
    std::vector<internal::CandidateColumn> candidates;
    candidates.reserve(columns.size());
    for (const internal::RankedColumn& column : columns) {
      candidates.push_back({column.name, std::ranges::count(advice_.redundant, column.name,
                                                            &RedundantColumn::name) > 0});
    }
    return candidates;
  }

  // Lays out the whole table by each key, and judges it by the held-out queries.
  absl::Status ChooseAmong(std::vector<KeySpec> finalists) {
    if (options_.consider_tiles && !options_.order && finalists.back().columns.size() > 1) {
      finalists.push_back({.columns = finalists.back().columns, .order = Order::kTiles});
    }
    absl::Status unsuited;  // An order that was given may not take every choice of columns.
    for (size_t i = 0; i < finalists.size(); ++i) {
      LAKECURVE_RETURN_IF_ERROR(Report("scoring the best", i, finalists.size()));
      KeySpec& spec = finalists[i];
      spec.order = options_.order.value_or(spec.order);
      if (spec.order == Order::kTiles) {
        LAKECURVE_RETURN_IF_ERROR(internal::TrainTiles(training_, table_.fields, spec));
      }
      const absl::StatusOr<LayoutStatistics> layout =
          SummarizeClustered(table_, spec, advice_.cuts);
      unsuited.Update(layout.status());
      if (!layout.ok()) continue;
      LAKECURVE_ASSIGN_OR_RETURN(const Forecast forecast, Predict(*layout));
      const double to_beat = (1 - kSimplicityMargin) * advice_.after.cost.row_share;
      if (!advice_.spec.columns.empty() && forecast.cost.row_share >= to_beat) continue;
      advice_.spec = std::move(spec);
      advice_.after = forecast;
    }
    return advice_.spec.columns.empty() ? unsuited : absl::OkStatus();
  }

  absl::StatusOr<Forecast> Predict(const LayoutStatistics& layout) const {
    LAKECURVE_ASSIGN_OR_RETURN(Cost cost, Simulate(internal::Shorten(layout, options_.stats_length),
                                                   held_out_.empty() ? training_ : held_out_));
    cost.rows *= internal::SampleScale(table_);
    return Forecast{.file_count = layout.files.container_count(),
                    .row_group_count = layout.row_groups.container_count(),
                    .cost = cost,
                    .bytes = cost.row_share * table_.total_bytes};
  }

  absl::Status Report(std::string_view stage, size_t done, size_t count) const {
    return options_.progress ? options_.progress({stage, done, count}) : absl::OkStatus();
  }

  const Table& table_;
  const Workload& log_;
  AdviseOptions options_;
  size_t judged_queries_ = 0;
  std::vector<Filter> training_;  // Grouped by shape.
  std::vector<Filter> held_out_;
  Advice advice_;
};

}  // namespace

absl::StatusOr<Advice> Advise(const Table& table, const Workload& log,
                              const AdviseOptions& options) {
  return Advisor(table, log, options).Run();
}

absl::StatusOr<Advice> Advise(const TableReader& reader, const Workload& log,
                              const AdviseOptions& options) {
  LAKECURVE_ASSIGN_OR_RETURN(const Table table, internal::ReadFiltered(reader, log));
  return Advise(table, log, options);
}

}  // namespace lakecurve
