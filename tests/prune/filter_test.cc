#include "lakecurve/prune/filter.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>

#include "gmock/gmock.h"
#include "prune/pruning.h"
#include "support/columns.h"

namespace lakecurve::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr std::nullopt_t kNull = std::nullopt;

// One container of two rows, as a footer or a log would describe it.
Statistics Described(const ColumnView& min_and_max, int64_t null_count = kUnknownCount,
                     int64_t nan_count = kUnknownCount) {
  Statistics statistics({2});
  EXPECT_OK(statistics.AddColumn(
      {"x", min_and_max.type()},
      {min_and_max.Slice(0, 1), min_and_max.Slice(1, 1), {&null_count, 1}, {&nan_count, 1}}));
  return statistics;
}

Statistics Integers(Type type, const std::vector<std::optional<__int128>>& values) {
  return Summarize(IntegerColumn(type, values).view());
}

TEST(MayMatch, JudgesEachKindOfTest) {
  const Statistics rows = Integers(Type::kInt32, {1, 2, 3, kNull});
  const std::pair<const char*, const char*> cases[] = {
      {"x = 2", ".#.."},
      {"x <> 2", "#.#."},
      {"x < 2", "#..."},
      {"2 <= x", ".##."},
      {"x BETWEEN 2 AND 9", ".##."},
      {"x NOT BETWEEN 2 AND 9", "#..."},
      {"x IN (1, 3, NULL)", "#.#."},
      {"x NOT IN (1, 3)", ".#.."},
      {"x NOT IN (1, NULL)", "...."},
      {"x = NULL OR NOT x = NULL", "...."},
      {"x IS NULL", "...#"},
      {"x IS NOT NULL", "###."},
      {"x IS DISTINCT FROM 2", "#.##"},
      {"NOT (x < 2 OR x > 2)", ".#.."},
      {"x = 1 OR x = 2 AND x = 3", "#..."},
      {"1 = 1 AND x > -1", "###."},
      {"FALSE", "...."},
  };
  for (const auto& [sql, kept] : cases) EXPECT_EQ(Kept(rows, sql), kept) << sql;
}

TEST(MayMatch, KeepsFloatsThatMayHoldNan) {
  const double ones[] = {1, 1};
  for (const char* sql : {"x != 1", "x > 2", "NOT x <= 2", "x = 'NaN'"}) {
    EXPECT_EQ(Kept(Described(ColumnView::Of(ones)), sql), "#") << sql;
    EXPECT_EQ(Kept(Described(ColumnView::Of(ones), 0, /*nan_count=*/0), sql), ".") << sql;
  }
  for (const char* sql : {"x = 2", "x < 1", "x BETWEEN 2 AND 3", "x > 2 AND x <= 'inf'"}) {
    EXPECT_EQ(Kept(Described(ColumnView::Of(ones)), sql), ".") << sql;
  }
  // True of NaN by IEEE 754, though not where NaN is the greatest float.
  EXPECT_EQ(Kept(Described(ColumnView::Of(ones)), "NOT x > 0"), "#");
}

TEST(MayMatch, TakesANanBoundAsUnknown) {
  const double bounds[] = {1, NAN};
  EXPECT_EQ(Kept(Described(ColumnView::Of(bounds)), "x = 5"), "#");
  EXPECT_EQ(Kept(Described(ColumnView::Of(bounds)), "x = -5"), "#");
}

TEST(MayMatch, KeepsWhatStatisticsLeaveOpen) {
  const std::vector<Field> fields = {{"x", Type::kInt32}};
  EXPECT_EQ(Kept(Statistics({5, kUnknownCount, 0}), BindSql("x = 1", fields)), "##.");

  const int32_t bounds[] = {3, 4};
  EXPECT_EQ(Kept(Described(ColumnView::Of(bounds)), "x IS NULL"), "#");
  EXPECT_EQ(Kept(Described(ColumnView::Of(bounds), 0), "x IS NULL"), ".");
  EXPECT_EQ(Kept(Described(ColumnView::Nulls(Type::kInt32, 2), 1), "x = 1"), "#");
  EXPECT_EQ(Kept(Described(ColumnView::Nulls(Type::kInt32, 2), 2), "x = 1"), ".");

  const int32_t reversed[] = {4, 3};
  EXPECT_EQ(Kept(Described(ColumnView::Of(reversed)), "x = 1"), "#");
  const Column no_max = IntegerColumn(Type::kInt32, {3, kNull});
  EXPECT_EQ(Kept(Described(no_max.view()), "x = 99"), "#");
  EXPECT_EQ(Kept(Described(no_max.view()), "x = 2"), ".");
}

TEST(MayMatch, NeverNarrowsAConstant) {
  const int8_t small[] = {50, 60};
  EXPECT_EQ(Kept(Described(ColumnView::Of(small)), "x < 300"), "#");
  EXPECT_EQ(Kept(Described(ColumnView::Of(small)), "x = 306"), ".");  // 50 modulo 256.
  const Statistics two = Integers(Type::kInt64, {-2, 2});
  EXPECT_EQ(Kept(two, "x < 2.5"), "##");
  EXPECT_EQ(Kept(two, "x = 2.5 OR x < -2.5"), "..");
  EXPECT_EQ(Kept(two, "x > -2.5 AND x < 1e400"), "##");
  const Statistics wide = Integers(Type::kUint64, {0, UINT64_MAX});
  EXPECT_EQ(Kept(wide, "x > -1 AND x < 18446744073709551616"), "##");
  EXPECT_EQ(Kept(wide, "x = 18446744073709551615"), ".#");
}

TEST(MayMatch, ComparesDecimalsExactly) {
  for (const int precision : {19, 38, 76}) {
    const __int128 cents = 1234567890123456789;
    const Statistics rows = Integers(Type::Decimal(precision, 2), {-cents, cents - 1, cents});
    EXPECT_EQ(Kept(rows, "x = 12345678901234567.89"), "..#");
    EXPECT_EQ(Kept(rows, "x < 12345678901234567.885"), "##.");
    EXPECT_EQ(Kept(rows, "x = 1.2345678901234568e16"), ".##");  // Both round to that double.
  }
}

TEST(MayMatch, KeepsAFloat32UnderEitherReadingOfAConstant) {
  const float values[] = {0.1F, 0.2F};
  const Statistics rows = Summarize(ColumnView::Of(values));
  EXPECT_EQ(Kept(rows, "x = 0.1"), "#.");  // As floats.
  EXPECT_EQ(Kept(rows, "x > 0.1"), "##");  // As doubles.
}

TEST(MayMatch, ReadsDatesAndTimesFromStrings) {
  const Statistics days = Integers(Type::kDate32, {-1, 19783, 19784});
  for (const char* day : {"'2024-03-01'", "DATE '2024-03-01'", "'2024/3/1'", "'2024-03-01'::date",
                          "CAST('2024-03-01' AS DATE)", "TIMESTAMP '2024-03-01 00:00:00'"}) {
    EXPECT_EQ(Kept(days, std::string("x = ") + day), ".#.") << day;
  }
  EXPECT_EQ(Kept(days, "x < '1970-01-01'"), "#..");

  const Statistics instants =
      Integers(Type::Timestamp(TimeUnit::kMicro, true), {0, 700, 3'600'000'000});
  EXPECT_EQ(Kept(instants, "x = '1970-01-01 00:00:00.000700Z'"), ".#.");
  EXPECT_EQ(Kept(instants, "x = '1970-01-01T02:00:00+01:00'"), "..#");
  EXPECT_EQ(Kept(instants, "x > '1970-01-01 00:00+00'"), ".##");
  EXPECT_EQ(Kept(Integers(Type::Time(TimeUnit::kMilli), {0, 60'000}), "x = '00:01'"), ".#");

  for (const char* sql : {"x = '2024-02-30'", "x = '01/02/2024'", "x = 'soon'"}) {
    EXPECT_TRUE(FailsWith(Filter::Bind(Must(Predicate::Parse(sql)), days.fields()),
                          "is not a date or time such as"));
  }
}

TEST(MayMatch, JudgesPatterns) {
  const Statistics rows = Summarize(StringColumn({"ab", "abc", "ac", "a%", "é", kNull}).view());
  EXPECT_EQ(Kept(rows, "x LIKE 'ab%'"), "##....");
  EXPECT_EQ(Kept(rows, "x NOT LIKE 'ab%'"), "..###.");
  EXPECT_EQ(Kept(rows, "x LIKE '%c'"), ".##...");
  EXPECT_EQ(Kept(rows, "x LIKE '_'"), "....#.");
  EXPECT_EQ(Kept(rows, "x LIKE 'a!%' ESCAPE '!'"), "...#..");
  EXPECT_EQ(Kept(rows, "starts_with(x, 'a%')"), "...#..");

  const Statistics range = Summarize(StringColumn({"apple", "cherry"}).view(), 2);
  EXPECT_EQ(Kept(range, "x LIKE 'b%z'"), "#");
  EXPECT_EQ(Kept(range, "x LIKE 'd%z'"), ".");
}

TEST(MayMatch, KeepsAndWarnsOfWhatItCannotJudge) {
  const Statistics rows = Integers(Type::kInt32, {1, 2});
  for (const char* sql : {"abs(x) = 1", "NOT x % 2 = 0", "x = ?", "x IN (SELECT 1)", "x = x",
                          "x = 1 OR CASE WHEN x = 2 THEN TRUE END", "x LIKE '1%'"}) {
    const Filter filter = BindSql(sql, rows.fields());
    EXPECT_EQ(Kept(rows, filter), "##") << sql;
    EXPECT_THAT(filter.warnings(), ElementsAre(HasSubstr("cannot judge"))) << sql;
  }
  EXPECT_EQ(Kept(rows, "abs(x) = 1 AND x = 2"), ".#");
}

TEST(MayMatch, AsksMembershipOnlyOfValuesWithinTheBounds) {
  const Statistics ranges = Summarize(ColumnView::Of(std::vector{0, 9, 10, 19, 20, 29}), 2);
  std::vector<std::string> asked;
  const auto holds_12 = [&](size_t, const Field&, const ColumnView& values) {
    const std::vector<std::string> texts = Texts(values);
    asked.insert(asked.end(), texts.begin(), texts.end());
    return std::ranges::count(texts, "12") > 0;
  };
  EXPECT_EQ(Kept(ranges, BindSql("x IN (5, 12, 15, 99)", ranges.fields()), holds_12), ".#.");
  EXPECT_THAT(asked, ElementsAre("5", "12", "15"));
  // Neighbouring values are a range too, but can still be listed.
  EXPECT_EQ(Kept(ranges, BindSql("x IN (5, 6, 11, 12)", ranges.fields()), holds_12), ".#.");
  EXPECT_EQ(Kept(ranges, BindSql("x BETWEEN 15 AND 5000", ranges.fields()), holds_12), ".##");
  EXPECT_EQ(Kept(ranges, BindSql("x <> 5 OR x = 7", ranges.fields()), holds_12), "###");
}

TEST(MayMatch, RefusesStatisticsThatDoNotFit) {
  const Filter filter = BindSql("x = 1", std::vector<Field>{{"x", Type::kInt64}});
  std::vector<uint8_t> keep(1);
  EXPECT_TRUE(FailsWith(filter.MayMatch(Integers(Type::kUint64, {1}), keep), "bound as int64"));
  EXPECT_TRUE(FailsWith(filter.MayMatch(Integers(Type::kInt64, {1, 2}), keep), "2 containers"));
}

TEST(Filter, GivesTheBoundingBoxOfItsMatches) {
  const std::vector<Field> fields = {{"a", Type::kInt32}, {"b", Type::kString}};
  const std::vector<ColumnRange> ranges =
      BindSql("(a > 3 AND a < 9 AND b = 'x') OR (a = 20 AND b >= 'y')", fields).Ranges();
  ASSERT_EQ(ranges.size(), 2);
  EXPECT_THAT(Texts(ranges[0].bounds.view()), ElementsAre("4", "20"));
  EXPECT_THAT(Texts(ranges[1].bounds.view()), ElementsAre("x", "NULL"));
  EXPECT_THAT(BindSql("a = 1 OR b = 'x'", fields).Ranges(), IsEmpty());
}

TEST(MatchPartitions, IsExactOrFails) {
  const Column city = StringColumn({"a b", "50%", kNull});
  const std::vector<Field> fields = {{"city", Type::kString}};
  const auto match = [&](std::string_view sql) {
    return MatchPartitions(Must(Predicate::Parse(sql)), fields, std::vector{city.view()});
  };
  EXPECT_THAT(Must(match("city LIKE '%b' OR city IS NULL")), ElementsAre(1, 0, 1));
  EXPECT_THAT(Must(match("city <> 'a b'")), ElementsAre(0, 1, 0));
  EXPECT_TRUE(FailsWith(match("upper(city) = 'A B'"), "cannot evaluate"));
  EXPECT_TRUE(FailsWith(match("amount > 5"), "only partition columns"));
}

// A predicate on two columns beside its value for each row, in SQL's three-valued logic. The values
// come from the rungs of the rows, so they owe nothing to the library's comparisons.
struct Scanned {
  enum Truth { kFalse, kUnknown, kTrue };

  Predicate predicate;
  std::vector<Truth> truths;
};

Scanned RandomTest(const char* name, const DrawnColumn& rows, internal::Random& random) {
  const Column ladder = Ladder(rows.column.type());
  const uint32_t rungs[] = {static_cast<uint32_t>(random.Below(ladder.size())),
                            static_cast<uint32_t>(random.Below(ladder.size()))};
  const Literal literals[] = {Literal::At(ladder.view(), rungs[0]),
                              Literal::At(ladder.view(), rungs[1])};
  const auto compare = [](uint32_t a, uint64_t comparison, uint32_t b) {
    const bool results[] = {a == b, a != b, (a < b), a <= b, (a > b), a >= b};
    if (a == 0 || b == 0) return Scanned::kUnknown;
    return results[comparison] ? Scanned::kTrue : Scanned::kFalse;
  };
  const uint64_t kind = random.Below(9);
  Scanned test{kind < 6    ? Predicate::Compare(name, static_cast<Comparison>(kind), literals[0])
               : kind == 6 ? Predicate::Between(name, literals[0], literals[1])
               : kind == 7 ? Predicate::In(name, literals)
                           : Predicate::IsNull(name)};
  for (const uint32_t rung : rows.rungs) {
    test.truths.push_back(
        kind < 6    ? compare(rung, kind, rungs[0])
        : kind == 6 ? std::min(compare(rung, 5, rungs[0]), compare(rung, 3, rungs[1]))
        : kind == 7 ? std::max(compare(rung, 0, rungs[0]), compare(rung, 0, rungs[1]))
                    : (rung == 0 ? Scanned::kTrue : Scanned::kFalse));
  }
  return test;
}

Scanned RandomPredicate(const DrawnColumn& a, const DrawnColumn& b, int depth,
                        internal::Random& random) {
  const uint64_t kind = random.Below(depth == 0 ? 2 : 5);
  if (kind < 2) return kind == 0 ? RandomTest("a", a, random) : RandomTest("b", b, random);
  Scanned left = RandomPredicate(a, b, depth - 1, random);
  const Scanned right = RandomPredicate(a, b, depth - 1, random);
  const Predicate terms[] = {left.predicate, right.predicate};
  left.predicate = kind == 2   ? Predicate::And(terms)
                   : kind == 3 ? Predicate::Or(terms)
                               : Predicate::Not(terms[0]);
  for (size_t row = 0; Scanned::Truth& truth : left.truths) {
    const Scanned::Truth other = right.truths[row++];
    truth = kind == 2   ? std::min(truth, other)
            : kind == 3 ? std::max(truth, other)
                        : static_cast<Scanned::Truth>(Scanned::kTrue - truth);
  }
  return left;
}

TEST(MayMatch, AgreesWithAScanOfRandomRows) {
  constexpr size_t kRows = 48;
  constexpr size_t kRowsEach = 3;
  internal::Random random(1);
  const std::vector<Type> types = EveryType();
  std::vector<size_t> each_row(kRows);
  std::iota(each_row.begin(), each_row.end(), 1);
  std::vector<size_t> ends;
  for (size_t end = kRowsEach; end <= kRows; end += kRowsEach) ends.push_back(end);

  for (const Type type : types) {
    const DrawnColumn a = Draw(type, kRows, random);
    const DrawnColumn b = Draw(types[random.Below(types.size())], kRows, random);
    const std::vector<Field> fields = {{"a", type}, {"b", b.column.type()}};
    const std::vector<ColumnView> batch = {a.column.view(), b.column.view()};
    const Statistics rows = Must(Statistics::FromRows(fields, batch, each_row));
    const Statistics files = Must(Statistics::FromRows(fields, batch, ends));
    const Statistics variants[] = {files, rows.Merge(ends), files.Shorten(2)};

    for (int round = 0; round < 150; ++round) {
      const auto [predicate, truths] = RandomPredicate(a, b, 3, random);
      SCOPED_TRACE(type.ToString() + ", " + fields[1].type.ToString() + ": " +
                   predicate.ToString());
      std::string matches;
      for (const Scanned::Truth truth : truths) matches += truth == Scanned::kTrue ? '#' : '.';
      const Filter filter = Must(Filter::Bind(predicate, fields));

      // On single rows the answer is exact, but for NaN, on which engines disagree.
      if (!type.is_float() && !fields[1].type.is_float()) {
        ASSERT_EQ(Kept(rows, filter), matches);
      }
      ASSERT_EQ(Kept(variants[0], filter), Kept(variants[1], filter));
      for (const Statistics& statistics : variants) {
        const std::string kept = Kept(statistics, filter);
        for (size_t row = 0; row < kRows; ++row) {
          ASSERT_TRUE(matches[row] == '.' || kept[row / kRowsEach] == '#') << "row " << row;
        }
      }
    }
  }
}

}  // namespace
}  // namespace lakecurve::test
