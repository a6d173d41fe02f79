#include "prune/stage.h"

#include <limits>
#include <utility>
#include <vector>

#include "column/ordinal.h"

namespace lakecurve::internal {
namespace {

// Past this many intervals, the gaps between them are given up.
constexpr size_t kMaxIntervals = 1024;

ValueSet Bisect(const Stage& stage, const ValueSet& results) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const bool is_float = stage.input.is_float();
  const uint64_t first = is_float ? DoubleOrdinal(-kInfinity) : 0;
  const uint64_t last = is_float ? DoubleOrdinal(kInfinity) : UINT64_MAX;

  std::vector<Interval> targets = results.intervals();
  if (targets.size() > kMaxIntervals) targets = {{targets.front().begin, targets.back().end}};
  std::vector<Interval> arguments;
  for (const Interval& target : targets) {
    const auto misses = [&](uint64_t x, bool below) {
      const Span span = stage.image(Value::Ordinal(x));
      return below ? span.greatest < target.begin : span.least >= target.end;
    };
    const std::optional<uint64_t> begin =
        FirstWhere(first, last, [&](uint64_t x) { return !misses(x, !stage.descends); });
    if (!begin) continue;
    const std::optional<uint64_t> end =
        FirstWhere(*begin, last, [&](uint64_t x) { return misses(x, stage.descends); });
    const Value top = is_float ? Value::Ordinal(kNanOrdinal) : BeyondAllValues();
    arguments.push_back({*begin == first && end != first ? LeastValue() : Value::Ordinal(*begin),
                         end ? Value::Ordinal(*end) : top});
  }
  if (is_float && results.Contains(Value::Ordinal(kNanOrdinal))) {
    arguments.push_back({Value::Ordinal(kNanOrdinal), BeyondAllValues()});
  }
  return ValueSet(std::move(arguments));
}

}  // namespace

Matches Stage::Preimage(Matches results) const {
  const bool null = if_null ? results.values.Meets(*if_null) : results.null;
  ValueSet parts[3];
  if (results.null || results.values.Meets(wrapped)) parts[0] = overflows;
  if (input.is_float() && (results.null || results.values.Meets(if_nan))) {
    parts[1] = ValueSet({{Value::Ordinal(kNanOrdinal), BeyondAllValues()}});
  }
  parts[2] = std::move(results.values);
  results.values = ValueSet::Union(parts);
  return {preimage ? preimage(results.values) : Bisect(*this, results.values), null};
}

}  // namespace lakecurve::internal
