#include "lakecurve/prune/filter.h"

#include <numeric>
#include <utility>

#include "base/status.h"
#include "column/block.h"
#include "prune/bind.h"
#include "prune/may_match.h"

namespace lakecurve {
namespace {

using internal::BoundFilter;
using internal::Fidelity;
using internal::PredicateAccess;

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
