#include "prune/condition.h"

#include <map>
#include <utility>

#include "prune/cycle.h"

namespace lakecurve::internal {
namespace {

// REQUIRES: `tests` are kValues tests of one column.
Condition JoinValues(Condition::Kind kind, std::vector<Condition> tests) {
  const bool is_and = kind == Condition::kAnd;
  Condition joined{.kind = Condition::kValues, .column = tests[0].column, .matches_null = is_and};
  std::vector<ValueSet> sets;
  for (Condition& test : tests) {
    sets.push_back(std::move(test.values));
    if (test.matches_null != is_and) joined.matches_null = !is_and;
    joined.may_pad |= test.may_pad;
  }
  joined.values = is_and ? ValueSet::Intersection(sets) : ValueSet::Union(sets);
  return joined;
}

// Twice over, since a day narrows a year only once a month has.
void NarrowByCycles(std::vector<Condition>& terms) {
  constexpr size_t kMaxCycles = 8;
  std::vector<const Condition*> cycles;
  for (const Condition& term : terms) {
    if (term.kind == Condition::kCycle && cycles.size() < kMaxCycles) cycles.push_back(&term);
  }
  for (Condition& term : terms) {
    for (size_t i = 0; term.kind == Condition::kValues && i < 2 * cycles.size(); ++i) {
      const Condition& test = *cycles[i % cycles.size()];
      if (test.column == term.column) term.values = test.cycle->Narrow(term.values);
    }
  }
}

}  // namespace

Condition Condition::Join(Kind kind, std::vector<Condition> terms) {
  Condition joined{kind};
  std::map<size_t, std::vector<Condition>> tests_by_column;
  const auto add = [&](Condition& term) {
    (term.kind == kValues ? tests_by_column[term.column] : joined.terms).push_back(std::move(term));
  };
  for (Condition& term : terms) {
    if (term.kind == kind) {
      for (Condition& inner : term.terms) add(inner);
    } else if (term.kind <= kOr && term.terms.empty()) {
      return std::move(term);  // Never in an AND, or Always in an OR.
    } else {
      add(term);
    }
  }
  for (auto& [column, tests] : tests_by_column) {
    joined.terms.push_back(tests.size() == 1 ? std::move(tests[0])
                                             : JoinValues(kind, std::move(tests)));
  }
  if (kind == kAnd) NarrowByCycles(joined.terms);
  if (joined.terms.size() == 1) return std::move(joined.terms[0]);
  return joined;
}

}  // namespace lakecurve::internal
