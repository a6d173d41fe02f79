#include "lakecurve/prune/filter.h"

#include <cmath>
#include <numeric>
#include <utility>

#include "base/status.h"
#include "column/block.h"
#include "column/ordinal.h"
#include "prune/bind.h"
#include "prune/may_match.h"

namespace lakecurve {
namespace {

using internal::BoundFilter;
using internal::Condition;
using internal::Fidelity;
using internal::PredicateAccess;
using internal::Value;

// `condition` with every test but those of `column` taken to be true: Always, Never or one test.
Condition Project(const Condition& condition, size_t column) {
  if (condition.kind > Condition::kOr) {
    const bool relevant = condition.kind == Condition::kValues && condition.column == column;
    return relevant ? condition : Condition::Always();
  }
  std::vector<Condition> terms;
  terms.reserve(condition.terms.size());
  for (const Condition& term : condition.terms) terms.push_back(Project(term, column));
  return Condition::Join(condition.kind, std::move(terms));
}

// An end of an interval as a value of `type` that excludes nothing the interval holds, or null.
Value IncludedEnd(Type type, Value end, bool is_high) {
  if (end == internal::LeastValue() || end == internal::BeyondAllValues()) return {};
  if (internal::HasOrdinals(type)) {
    end.ordinal -= is_high ? 1 : 0;
  } else if (end.bytes.ends_with('\0') && (is_high || !internal::Holds(type, end))) {
    end.bytes.pop_back();
  }
  // Rounding a float to the column's width cannot carry it past a value of that width.
  const bool usable = type.is_float() ? !std::isnan(internal::OrdinalToDouble(end.ordinal))
                                      : internal::Holds(type, end);
  return usable ? end : Value{};
}

}  // namespace

Filter::Filter() : bound_(std::make_shared<BoundFilter>()) {}

Filter::Filter(std::shared_ptr<const BoundFilter> bound) : bound_(std::move(bound)) {}

absl::StatusOr<Filter> Filter::Bind(const Predicate& predicate, std::span<const Field> fields,
                                    const BindOptions& options) {
  LAKECURVE_ASSIGN_OR_RETURN(BoundFilter bound, internal::Bind(*PredicateAccess::root(predicate),
                                                               fields, options, Fidelity::kSafe));
  return internal::FilterAccess::Make(std::move(bound));
}

absl::Status Filter::MayMatch(const Statistics& statistics, std::span<uint8_t> keep,
                              const MembershipTest& may_hold) const {
  return internal::MayMatch(*bound_, statistics, keep, may_hold);
}

std::span<const Field> Filter::fields() const { return bound_->fields; }

std::span<const std::string> Filter::warnings() const { return bound_->warnings; }

std::vector<ColumnRange> Filter::Ranges() const {
  std::vector<ColumnRange> ranges;
  for (size_t column = 0; column < bound_->fields.size(); ++column) {
    const Condition test = Project(bound_->root, column);
    if (test.kind != Condition::kValues) continue;
    const Field& field = bound_->fields[column];
    std::span<const internal::Interval> intervals = test.values.intervals();
    if (field.type.is_float() && intervals.size() > 1 &&
        intervals.back().begin.ordinal == internal::kNanOrdinal) {
      intervals = intervals.first(intervals.size() - 1);
    }
    Value low;
    Value high;
    if (!intervals.empty()) {
      low = IncludedEnd(field.type, intervals.front().begin, false);
      high = IncludedEnd(field.type, intervals.back().end, true);
      if (!low.valid && !high.valid && test.matches_null) continue;
    }
    ranges.push_back({field, Column(field.type), test.matches_null, !intervals.empty()});
    internal::AppendValue(low, ranges.back().bounds);
    internal::AppendValue(high, ranges.back().bounds);
  }
  return ranges;
}

absl::StatusOr<std::vector<uint8_t>> MatchPartitions(const Predicate& predicate,
                                                     std::span<const Field> fields, Batch values,
                                                     BindOptions options) {
  if (!options.time_zone) options.time_zone = absl::UTCTimeZone();
  const absl::StatusOr<BoundFilter> bound =
      internal::Bind(*PredicateAccess::root(predicate), fields, options, Fidelity::kExact);
  if (absl::IsNotFound(bound.status())) {
    return internal::WithContext("only partition columns can pick partitions", bound.status());
  }
  LAKECURVE_RETURN_IF_ERROR(bound.status());

  // The statistics of a single row say all there is to know about it.
  LAKECURVE_ASSIGN_OR_RETURN(const size_t row_count, internal::RowCount(values));
  std::vector<size_t> ends(row_count);
  std::iota(ends.begin(), ends.end(), 1);
  std::vector<Field> readings(fields.begin(), fields.end());
  for (const OtherReading& other : options.other_readings) readings.push_back(other.field);
  LAKECURVE_ASSIGN_OR_RETURN(const Statistics rows, Statistics::FromRows(readings, values, ends));
  std::vector<uint8_t> matches(row_count);
  LAKECURVE_RETURN_IF_ERROR(internal::MayMatch(*bound, rows, matches, nullptr));
  return matches;
}

}  // namespace lakecurve
