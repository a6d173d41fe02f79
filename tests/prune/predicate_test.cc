// Predicates as an engine builds them from its own tree.

#include "lakecurve/sql/predicate.h"

#include "gmock/gmock.h"
#include "prune/pruning.h"
#include "support/columns.h"

namespace lakecurve::test {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;

Predicate Equals(std::string_view column, int64_t value) {
  return Predicate::Compare(column, Comparison::kEqual, Literal::Integer(value));
}

TEST(Unknown, StaysUnknownUnderNot) {
  const int32_t values[] = {1, 2};
  const ColumnView x = ColumnView::Of(values);
  const Statistics rows = Summarize(x);
  const Predicate unknown = Predicate::Unknown("f(x)");
  const Predicate both = Predicate::And({unknown, Equals("x", 1)});
  const Predicate either = Predicate::Or({unknown, Equals("x", 1)});
  EXPECT_EQ(Kept(rows, unknown), "##");
  EXPECT_EQ(Kept(rows, Predicate::Not(unknown)), "##");
  EXPECT_EQ(Kept(rows, both), "#.");
  EXPECT_EQ(Kept(rows, Predicate::Not(both)), "##");
  EXPECT_EQ(Kept(rows, Predicate::Not(either)), ".#");
  EXPECT_EQ(Kept(rows, Predicate::Not(both).ToString()), "##");
  EXPECT_THAT(Must(Filter::Bind(both, rows.fields())).warnings(), ElementsAre(HasSubstr("f(x)")));
  EXPECT_TRUE(FailsWith(MatchPartitions(both, rows.fields(), {&x, 1}), "cannot evaluate"));
}

// The twin of a list is an OR of its values, each of which is bound on its own.
TEST(In, IsTheOrOfItsValuesForEveryPairOfTypes) {
  internal::Random random(1);
  for (const Type column_type : EveryType()) {
    const Statistics rows = Summarize(Ladder(column_type).view());
    for (const Type list_type : EveryType()) {
      for (int round = 0; round < (list_type == column_type ? 20 : 2); ++round) {
        const Column list = Draw(list_type, 1 + random.Below(6), random).column;
        std::vector<Literal> literals;
        std::vector<Predicate> terms;
        for (size_t row = 0; row < list.size(); ++row) {
          literals.push_back(Literal::At(list.view(), row));
          terms.push_back(Predicate::Compare("x", Comparison::kEqual, literals.back()));
        }
        const Predicate twin = Predicate::Or(terms);
        const absl::StatusOr<Filter> bound = Filter::Bind(twin, rows.fields());
        if (!bound.ok() || !bound->warnings().empty()) continue;
        SCOPED_TRACE(column_type.ToString() + ", " + list_type.ToString() + ": " + twin.ToString());
        for (const Predicate& in :
             {Predicate::In("x", list.view()), Predicate::In("x", literals)}) {
          ASSERT_EQ(Kept(rows, in), Kept(rows, twin));
          ASSERT_EQ(Kept(rows, Predicate::Not(in)), Kept(rows, Predicate::Not(twin)));
        }
      }
    }
  }
}

TEST(In, CopiesALongViewInAnyLayout) {
  const std::vector<std::string> names = {"a", "b", "c", "d"};
  const ColumnView entries = ColumnView::Of(names);
  std::vector<int8_t> codes(2000, 2);
  codes[1500] = 0;
  codes[1999] = -1;  // A null.
  const ColumnView list = ColumnView::Dictionary(ColumnView::Of(codes), &entries);
  const Predicate with_null = Predicate::In("x", list);
  const Predicate without = Predicate::In("x", list.Slice(0, 1999));
  codes.assign(codes.size(), 3);

  const Statistics rows = Summarize(entries);
  EXPECT_EQ(Kept(rows, with_null), "#.#.");
  EXPECT_EQ(Kept(rows, Predicate::Not(with_null)), "....");
  EXPECT_EQ(Kept(rows, Predicate::Not(without)), ".#.#");
  EXPECT_EQ(Kept(rows, Predicate::In("x", list.Slice(0, 0))), "....");
  EXPECT_THAT(without.ToString(), EndsWith("'c', ... 1999 in all)"));
  EXPECT_FALSE(Predicate::Parse(without.ToString()).ok());
}

TEST(In, TakesNoValueForAConstantThatIsOutOfRange) {
  const int64_t ends[] = {INT64_MIN, 5, INT64_MAX};
  EXPECT_EQ(Kept(Summarize(ColumnView::Of(ends)),
                 "x NOT IN (5, 9223372036854775808, -9223372036854775809, 9223372036854775806.5)"),
            "#.#");
}

TEST(Literal, KeepsTheExactValueOfAFloat32) {
  const float floats[] = {0.1F, 12345678848.0F};
  const double doubles[] = {0.1F, 0.1};
  const int64_t integers[] = {12345678848, 12345679000, 12345690000};
  const int64_t cents[] = {9, 10, 11};
  const ColumnView decimals = Must(ColumnView::Of(cents, Type::Decimal(10, 2)));
  const auto equals = [&](size_t row) {
    return Predicate::Compare("x", Comparison::kEqual, Literal::At(ColumnView::Of(floats), row));
  };
  EXPECT_EQ(Kept(Summarize(ColumnView::Of(doubles)), equals(0)), "#.");
  // DuckDB rounds these columns to float32 to compare them.
  EXPECT_EQ(Kept(Summarize(ColumnView::Of(integers)), equals(1)), "##.");
  EXPECT_EQ(Kept(Summarize(decimals), equals(0)), ".#.");
  EXPECT_EQ(Kept(Summarize(decimals), Predicate::In("x", ColumnView::Of(floats))), ".#.");
  const uint16_t tenth[] = {0x2e66};
  EXPECT_EQ(
      Kept(Summarize(decimals), Predicate::In("x", Must(ColumnView::Of(tenth, Type::kFloat16)))),
      ".#.");
}

TEST(Literal, MeetsAnotherUnitInAnyYear) {
  const int32_t days[] = {-858'700, 0};  // The first is in the year -382.
  const int64_t seconds[] = {days[0] * int64_t{86'400}, 86'400 * 7};
  const Statistics files =
      Summarize(Must(ColumnView::Of(seconds, Type::Timestamp(TimeUnit::kSecond, false))));
  EXPECT_EQ(Kept(files, Predicate::In("x", Must(ColumnView::Of(days, Type::kDate32)))), "#.");
}

TEST(Predicate, NamesAFieldByteForByte) {
  const std::vector<std::string> names = {"",        "a",    "A",   "\"a\"",  "a.b",
                                          "\"a.b\"", "a..b", ".",   " ",      "\"",
                                          "a,b",     " a",   "a:b", "select", {'a', '\0'}};
  std::vector<int64_t> values(names.size());
  Statistics files(std::vector<int64_t>(names.size(), 1));
  for (size_t c = 0; c < names.size(); ++c) {
    values[c] = 1;
    ASSERT_OK(files.AddConstantColumn(names[c], ColumnView::Of(values)));
    values[c] = 0;
  }
  for (size_t c = 0; c < names.size(); ++c) {
    EXPECT_EQ(Kept(files, Equals(names[c], 1)), std::string(names.size(), '.').replace(c, 1, "#"))
        << names[c];
  }
  EXPECT_TRUE(FailsWith(Filter::Bind(Equals("b..c", 1), files.fields()), "a part is empty"));
  EXPECT_OK(Filter::Bind(Equals("\"list\".x", 1), {}, {.other_columns = {"list"}}).status());
  const std::vector<Field> twice = {{"a", Type::kInt8}, {"a", Type::kInt8}};
  EXPECT_TRUE(FailsWith(Filter::Bind(Equals("a", 1), twice), "ambiguous"));
}

TEST(Bind, ChecksOnlyTheFieldsThatItTests) {
  const std::vector<Field> fields = {{"good", Type::kInt8}, {"bad", Type::kDecimal}};
  EXPECT_OK(Filter::Bind(Equals("GOOD", 1), fields).status());
  EXPECT_TRUE(FailsWith(Filter::Bind(Equals("bad", 1), fields), "bad: decimal(0, 0) needs"));
}

}  // namespace
}  // namespace lakecurve::test
