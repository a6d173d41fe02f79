#include "lakecurve/simulate/workload.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "base/random.h"
#include "base/status.h"
#include "column/ordinal.h"
#include "column/value.h"
#include "lakecurve/sql/predicate.h"
#include "simulate/file_text.h"

namespace lakecurve {
namespace {

using internal::Cat;
using internal::Invalid;
using internal::Value;

// Enough values to place the ends of a range to a ten-thousandth of the rows.
constexpr size_t kQuantileRows = 10'000;

// Whether people filter the type by ranges, as they hardly ever know an exact value.
bool TakesRanges(Type type) {
  return type.is_float() || type.id() == Type::kDecimal || type.id() == Type::kTime ||
         type.id() == Type::kTimestamp || type.id() == Type::kDuration;
}

// Makes filters on one column, each of which a given row matches.
class FilterMaker {
 public:
  FilterMaker(Field field, const ColumnView& column, double range_share, internal::Random& random)
      : field_(std::move(field)), column_(column) {
    if (!TakesRanges(field_.type)) return;
    const bool takes_all = column.size() <= kQuantileRows;
    for (size_t i = 0; i < std::min(column.size(), kQuantileRows); ++i) {
      const size_t row = takes_all ? i : random.Below(column.size());
      if (Value value = internal::ValueAt(column, row); IsNumber(value)) {
        quantiles_.emplace_back(std::move(value), row);
      }
    }
    std::ranges::sort(quantiles_);
    span_ = static_cast<size_t>(range_share * quantiles_.size());
  }

  Predicate Around(size_t row) const {
    const std::pair<Value, size_t> anchor(internal::ValueAt(column_, row), row);
    if (!anchor.first.valid) return Predicate::IsNull(field_.name);
    if (span_ == 0 || !IsNumber(anchor.first)) {
      return Predicate::Compare(field_.name, Comparison::kEqual, Literal::At(column_, row));
    }
    const size_t middle = std::ranges::lower_bound(quantiles_, anchor) - quantiles_.begin();
    const size_t first = std::min(middle - std::min(middle, span_ / 2), quantiles_.size() - span_);
    const size_t low_row = std::min(anchor, quantiles_[first]).second;
    const size_t high_row = std::max(anchor, quantiles_[first + span_ - 1]).second;
    return Predicate::Between(field_.name, Literal::At(column_, low_row),
                              Literal::At(column_, high_row));
  }

 private:
  bool IsNumber(const Value& value) const {
    return value.valid && !(field_.type.is_float() && value.ordinal == internal::kNanOrdinal);
  }

  Field field_;
  ColumnView column_;
  std::vector<std::pair<Value, size_t>> quantiles_;  // Sorted values, each with its row.
  size_t span_ = 0;                                  // Of a range, in quantiles.
};

absl::StatusOr<Workload> GenerateWorkload(std::string name, const Table& table,
                                          std::span<const FilterMaker> makers, size_t filter_count,
                                          internal::Random& random) {
  Workload workload{.name = std::move(name)};
  while (table.row_count() > 0 && workload.filters.size() < filter_count) {
    const size_t row = random.Below(table.row_count());
    std::vector<Predicate> terms;
    for (const FilterMaker& maker : makers) terms.push_back(maker.Around(row));
    LAKECURVE_ASSIGN_OR_RETURN(Filter filter, Filter::Bind(Predicate::And(terms), table.fields));
    workload.filters.push_back(std::move(filter));
  }
  return workload;
}

}  // namespace

absl::StatusOr<Workload> ParseWorkload(std::string_view sql, std::span<const Field> fields,
                                       BindOptions options, Dialect dialect) {
  if (!options.time_zone) options.time_zone = absl::UTCTimeZone();
  LAKECURVE_ASSIGN_OR_RETURN(const std::string text, internal::FileText(sql));
  LAKECURVE_ASSIGN_OR_RETURN(QueryFile file, ParseQueryFile(text, dialect));
  if (file.queries.empty()) {
    return Invalid("found no queries; expected filters such as `x < 10`, or SELECT statements");
  }
  Workload workload{.name = "queries", .warnings = std::move(file.warnings)};
  for (const Query& query : file.queries) {
    const std::string line = Cat("line ", query.line);
    absl::StatusOr<Filter> filter = Filter::Bind(query.predicate, fields, options);
    if (!filter.ok()) return internal::WithContext(line, filter.status());
    for (const std::string& warning : filter->warnings()) {
      workload.warnings.push_back(Cat(line, ": ", warning));
    }
    workload.filters.push_back(*std::move(filter));
  }
  return workload;
}

std::vector<std::string> FilteredColumns(const Workload& workload) {
  std::vector<std::string> names;
  absl::flat_hash_map<std::string, size_t> counts;
  for (const Filter& filter : workload.filters) {
    for (const Field& field : filter.fields()) {
      if (counts[field.name]++ == 0) names.push_back(field.name);
    }
  }
  std::ranges::stable_sort(names, std::greater(),
                           [&](const auto& name) { return counts.at(name); });
  return names;
}

absl::StatusOr<std::vector<Workload>> GenerateWorkloads(const Table& table,
                                                        std::span<const std::string> columns,
                                                        const GenerateOptions& options) {
  LAKECURVE_RETURN_IF_ERROR(table.Validate());
  if (options.filter_count > 1 << 20) return Invalid("filter_count must be at most 2^20");
  if (!(options.range_share > 0 && options.range_share <= 1)) {
    return Invalid("range_share must be above 0 and at most 1, not ", options.range_share);
  }
  internal::Random random(options.seed);
  std::vector<FilterMaker> makers;
  std::vector<Workload> workloads;
  for (const std::string& name : columns) {
    LAKECURVE_ASSIGN_OR_RETURN(const size_t c, FindColumn(table.fields, name));
    makers.emplace_back(table.fields[c], table.columns[c].view(), options.range_share, random);
    LAKECURVE_ASSIGN_OR_RETURN(workloads.emplace_back(),
                               GenerateWorkload(table.fields[c].name, table, {&makers.back(), 1},
                                                options.filter_count, random));
  }
  if (columns.size() > 1) {
    // No column's name has a comma outside quotes.
    const bool taken = std::ranges::count(workloads, "all", &Workload::name) > 0;
    LAKECURVE_ASSIGN_OR_RETURN(workloads.emplace_back(),
                               GenerateWorkload(taken ? "all, together" : "all", table, makers,
                                                options.filter_count, random));
  }
  return workloads;
}

}  // namespace lakecurve
