// Statistics and filters in the C interface.

#include <algorithm>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/status.h"
#include "c/boundary.h"
#include "c/handles.h"
#include "lakecurve/c.h"
#include "lakecurve/column/arrow.h"
#include "lakecurve/prune/filter.h"

struct lakecurve_filter {
  lakecurve::Filter filter;
};

namespace {

using lakecurve::ArrowBatch;
using lakecurve::ColumnBounds;
using lakecurve::Field;
using lakecurve::Filter;
using lakecurve::Predicate;
using lakecurve::Statistics;
using lakecurve::internal::Call;
using lakecurve::internal::Create;

// The top-level columns that have no Field, such as lists. A filter may name them all the same.
// REQUIRES: `fields` is ArrowFields(schema), which has checked the schema.
std::vector<std::string> OtherColumns(const ArrowSchema& schema, std::span<const Field> fields) {
  std::vector<std::string> others;
  for (const ArrowSchema* child : std::span(schema.children, schema.n_children)) {
    if (child->name == nullptr) continue;
    const std::string path[] = {child->name};
    std::string name = lakecurve::JoinColumnName(path);
    if (std::ranges::find(fields, name, &Field::name) == fields.end()) {
      others.push_back(std::move(name));
    }
  }
  return others;
}

}  // namespace

lakecurve_code lakecurve_statistics_new(const int64_t* row_counts, size_t container_count,
                                        lakecurve_statistics** statistics, lakecurve_error* error) {
  return Create(statistics, error, {}, [&]() -> absl::StatusOr<Statistics> {
    if (row_counts == nullptr)
      return Statistics(std::vector(container_count, lakecurve::kUnknownCount));
    return Statistics(std::vector(row_counts, row_counts + container_count));
  });
}

void lakecurve_statistics_free(lakecurve_statistics* statistics) { delete statistics; }

lakecurve_code lakecurve_statistics_add_column(lakecurve_statistics* statistics, const char* name,
                                               const ArrowSchema* type, const ArrowArray* min,
                                               const ArrowArray* max, const int64_t* null_counts,
                                               const int64_t* nan_counts, lakecurve_error* error) {
  const auto add = [&] {
    LAKECURVE_ASSIGN_OR_RETURN(const ArrowBatch mins, ArrowBatch::ImportColumn(*type, *min));
    LAKECURVE_ASSIGN_OR_RETURN(const ArrowBatch maxes, ArrowBatch::ImportColumn(*type, *max));
    LAKECURVE_ASSIGN_OR_RETURN(const std::vector<std::string> path,
                               lakecurve::SplitColumnName(name));
    ColumnBounds bounds = {.min = mins.columns()[0], .max = maxes.columns()[0]};
    const size_t count = statistics->statistics.container_count();
    if (null_counts != nullptr) bounds.null_counts = {null_counts, count};
    if (nan_counts != nullptr) bounds.nan_counts = {nan_counts, count};
    return statistics->statistics.AddColumn({lakecurve::JoinColumnName(path), bounds.min.type()},
                                            bounds);
  };
  return Call(
      error,
      {{"statistics", statistics}, {"name", name}, {"type", type}, {"min", min}, {"max", max}},
      add);
}

lakecurve_code lakecurve_filter_parse(const char* sql, const ArrowSchema* schema,
                                      lakecurve_filter** filter, lakecurve_error* error) {
  return lakecurve_filter_parse_for(sql, nullptr, nullptr, schema, filter, error);
}

lakecurve_code lakecurve_filter_parse_for(const char* sql, const char* dialect,
                                          const char* time_zone, const ArrowSchema* schema,
                                          lakecurve_filter** filter, lakecurve_error* error) {
  return Create(filter, error, {{"sql", sql}, {"schema", schema}}, [&]() -> absl::StatusOr<Filter> {
    LAKECURVE_ASSIGN_OR_RETURN(const lakecurve::Dialect engine,
                               lakecurve::ParseDialect(dialect != nullptr ? dialect : "any"));
    LAKECURVE_ASSIGN_OR_RETURN(const Predicate predicate, Predicate::Parse(sql, engine));
    LAKECURVE_ASSIGN_OR_RETURN(const std::vector<Field> fields, lakecurve::ArrowFields(*schema));
    lakecurve::BindOptions options{.other_columns = OtherColumns(*schema, fields)};
    if (time_zone != nullptr) {
      LAKECURVE_ASSIGN_OR_RETURN(options.time_zone, lakecurve::ParseTimeZone(time_zone));
    }
    return Filter::Bind(predicate, fields, options);
  });
}

void lakecurve_filter_free(lakecurve_filter* filter) { delete filter; }

const char* lakecurve_filter_warning(const lakecurve_filter* filter, size_t index) {
  const std::span<const std::string> warnings = filter->filter.warnings();
  return index < warnings.size() ? warnings[index].c_str() : nullptr;
}

lakecurve_code lakecurve_filter_may_match(const lakecurve_filter* filter,
                                          const lakecurve_statistics* statistics, uint8_t* keep,
                                          size_t container_count, lakecurve_error* error) {
  return Call(
      error, {{"filter", filter}, {"statistics", statistics}, {"keep", keep, container_count}},
      [&] { return filter->filter.MayMatch(statistics->statistics, {keep, container_count}); });
}
