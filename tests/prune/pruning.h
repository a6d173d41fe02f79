// Asks which containers a filter keeps, in a form that is short to compare with.

#ifndef LAKECURVE_TESTS_PRUNE_PRUNING_H_
#define LAKECURVE_TESTS_PRUNE_PRUNING_H_

#include <cstdint>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

#include "lakecurve/prune/filter.h"
#include "support/testing.h"

namespace lakecurve::test {

// A character for each container: '#' if it is kept, '.' if it is skipped.
inline std::string Kept(const Statistics& statistics, const Filter& filter,
                        const MembershipTest& may_hold = nullptr) {
  std::vector<uint8_t> keep(statistics.container_count());
  EXPECT_OK(filter.MayMatch(statistics, keep, may_hold));
  std::string marks;
  for (const uint8_t kept : keep) marks += kept != 0 ? '#' : '.';
  return marks;
}

inline Filter BindSql(std::string_view sql, std::span<const Field> fields,
                      const BindOptions& options = {}) {
  return Must(Filter::Bind(Must(Predicate::Parse(sql)), fields, options));
}

inline std::string Kept(const Statistics& statistics, std::string_view sql) {
  return Kept(statistics, BindSql(sql, statistics.fields()));
}

inline std::string Kept(const Statistics& statistics, const Predicate& predicate) {
  return Kept(statistics, Must(Filter::Bind(predicate, statistics.fields())));
}

// Exact statistics of a column called x, cut into containers of `rows_each` rows.
inline Statistics Summarize(const ColumnView& x, size_t rows_each = 1) {
  std::vector<size_t> ends;
  for (size_t end = rows_each; end <= x.size(); end += rows_each) ends.push_back(end);
  return Must(Statistics::FromRows(std::vector<Field>{{"x", x.type()}}, {&x, 1}, ends));
}

}  // namespace lakecurve::test

#endif  // LAKECURVE_TESTS_PRUNE_PRUNING_H_
