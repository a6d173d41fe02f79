// Where engines read the same SQL differently, a container is kept if any would find a match.

#include "lakecurve/sql/predicate.h"

#include "gmock/gmock.h"
#include "prune/pruning.h"
#include "support/columns.h"

namespace lakecurve::test {
namespace {

std::string KeptBy(Dialect dialect, const Statistics& rows, std::string_view sql) {
  return Kept(rows, Must(Filter::Bind(Must(Predicate::Parse(sql, dialect)), rows.fields())));
}

std::string KeptWith(const BindOptions& options, const Statistics& rows, std::string_view sql) {
  return Kept(rows, BindSql(sql, rows.fields(), options));
}

BindOptions In(std::string_view zone) { return {.time_zone = Must(ParseTimeZone(zone))}; }

// Each that many hours after 2025-01-10 00:00.
Statistics Hours(bool has_zone, const std::vector<int>& hours) {
  std::vector<std::optional<__int128>> seconds;
  seconds.reserve(hours.size());
  for (const int hour : hours) seconds.emplace_back(1'736'467'200 + 3600 * hour);
  return Summarize(IntegerColumn(Type::Timestamp(TimeUnit::kSecond, has_zone), seconds).view());
}

TEST(TimeZone, MayBeAnyUnlessGiven) {
  const Statistics rows = Hours(true, {-6, -5, 9, 15, 21, 22});
  EXPECT_EQ(Kept(rows, "x = '2025-01-10 09:00:00'"), ".####.");
  EXPECT_EQ(Kept(rows, "x > '2025-01-10 09:00:01'"), "..####");
  EXPECT_EQ(Kept(rows, "NOT x >= TIMESTAMP '2025-01-10 08:59:59'"), "####..");
  EXPECT_EQ(Kept(rows, "x <> '2025-01-10 09:00:00'"), "######");
  EXPECT_EQ(Kept(rows, "x = '2025-01-10 09:00:00-06:00'"), "...#..");
  EXPECT_EQ(KeptWith(In("UTC"), rows, "x = '2025-01-10 09:00:00'"), "..#...");
  EXPECT_EQ(KeptWith(In("-06:00"), rows, "x = '2025-01-10 09:00:00'"), "...#..");
  EXPECT_EQ(KeptWith(In("-06:00"), rows, "x >= DATE '2025-01-10'"), "..####");
}

TEST(TimeZone, DoesNotMoveALocalTime) {
  EXPECT_EQ(Kept(Hours(false, {9, 15}), "x = '2025-01-10 09:00:00'"), "#.");
}

TEST(TimeZone, MovesALocalTimeThatIsComparedWithInstants) {
  const Statistics rows = Hours(false, {15});
  EXPECT_EQ(Kept(rows, "x IN ('2025-01-10 09:30:00Z', '2026-01-01 00:00:00Z')"), ".");
  EXPECT_EQ(Kept(rows, "x IN ('2025-01-10 09:30:00Z', TIMESTAMPTZ '2026-01-01 00:00:00Z')"), "#");
  EXPECT_EQ(Kept(rows, "x BETWEEN TIMESTAMPTZ '2025-01-10 09:00Z' AND '2025-01-10 10:00Z'"), "#");
}

TEST(TimeZone, IsANameOrAnOffset) {
  for (const char* name : {"", "Mars/Olympus", "/etc/localtime", "../UTC", "+25:00"}) {
    EXPECT_TRUE(FailsWith(ParseTimeZone(name), "unknown time zone")) << name;
  }
}

TEST(Dialect, DecidesWhatABackslashIs) {
  const Statistics rows = Summarize(StringColumn({R"(c\d)", R"(c\\d)", "c\n", "z"}).view());
  EXPECT_EQ(Kept(rows, R"(x = 'c\\d')"), "##..");
  EXPECT_EQ(KeptBy(Dialect::kSpark, rows, R"(x = 'c\\d')"), "#...");
  EXPECT_EQ(KeptBy(Dialect::kTrino, rows, R"(x = 'c\\d')"), ".#..");
  EXPECT_EQ(Kept(rows, R"(x IN ('c\n', 'z'))"), "..##");
  EXPECT_EQ(Kept(rows, R"(x <> 'c\\d')"), "####");
  EXPECT_EQ(Kept(rows, R"(x LIKE 'c\\\\%')"), "##..");
  EXPECT_EQ(Kept(Summarize(StringColumn({"it's", "z"}).view()), R"(x = 'it\'s')"), "#.");
}

TEST(Dialect, DecidesWhetherAStringMayBePadded) {
  const Statistics rows = Summarize(StringColumn({"ab", "ab   ", "abc"}).view());
  EXPECT_EQ(Kept(rows, "x = 'ab'"), "##.");
  EXPECT_EQ(Kept(rows, "x IN ('ab ')"), "##.");
  EXPECT_EQ(Kept(rows, "x <= 'ab'"), "##.");
  EXPECT_EQ(KeptBy(Dialect::kDuckDb, rows, "x = 'ab'"), "#..");
}

TEST(Text, MayBeCastBesideAnotherType) {
  const Statistics rows = Summarize(StringColumn({"10"}).view());
  EXPECT_EQ(Kept(rows, "x BETWEEN '9' AND '99'"), ".");
  EXPECT_EQ(Kept(rows, "x BETWEEN '9' AND 99"), "#");
}

TEST(Dialect, IsParsedFromItsName) {
  EXPECT_EQ(Must(ParseDialect("DuckDB")), Dialect::kDuckDb);
  EXPECT_TRUE(FailsWith(ParseDialect("mysql"), "use duckdb, spark, trino, postgres"));
}

TEST(Numbers, MayBeComparedAsTheWiderType) {
  const int64_t values[] = {(int64_t{1} << 53) + 1, (int64_t{1} << 53) + 100};
  const Statistics rows = Summarize(ColumnView::Of(values));
  EXPECT_EQ(Kept(rows, "x IN (9007199254740992, 1)"), "..");
  EXPECT_EQ(Kept(rows, "x IN (9007199254740992, 1e0)"), "#.");
  EXPECT_EQ(Kept(rows, "x BETWEEN 1e0 AND 9007199254740992"), "#.");
}

TEST(Numbers, MayBeComparedAsTheColumnsType) {
  const Column halves = RawColumn(Type::kFloat16, {"\x66\x2e", "\x66\x32"});  // 0.1 and 0.2.
  EXPECT_EQ(Kept(Summarize(halves.view()), "x = 0.1"), "#.");
}

TEST(Scope, OfAJoinConditionIsTheTablesJoinedSoFar) {
  const int32_t values[] = {1, 9};
  const Statistics rows = Summarize(ColumnView::Of(values));
  const BindOptions options = {.table = "t"};
  EXPECT_EQ(KeptWith(options, rows, "SELECT * FROM u JOIN w ON x = 9 JOIN t ON true"), "##");
  EXPECT_EQ(KeptWith(options, rows, "SELECT * FROM u JOIN t ON x = 9"), ".#");
  EXPECT_EQ(KeptWith(options, rows, "SELECT * FROM u SEMI JOIN t ON true WHERE x = 9"), "##");
}

}  // namespace
}  // namespace lakecurve::test
