#include <string>

#include "absl/strings/str_replace.h"
#include "base/random.h"
#include "gmock/gmock.h"
#include "lakecurve/sql/predicate.h"
#include "prune/pruning.h"
#include "support/columns.h"

namespace lakecurve::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// Four containers of one row each.
const Statistics& Rows() {
  static const Statistics rows = [] {
    const Column columns[] = {IntegerColumn(Type::kInt32, {1, 2, 3, std::nullopt}),
                              StringColumn({"Oslo", "it's", "Zoë", "a;b -- c"}),
                              IntegerColumn(Type::kDate32, {0, 1, 2, 3}),
                              IntegerColumn(Type::kInt64, {10, 20, 30, 40}),
                              IntegerColumn(Type::kBool, {0, 1, 0, 1})};
    const Field fields[] = {{"x", Type::kInt32},
                            {"City", Type::kString},
                            {"order date", Type::kDate32},
                            {"s.y", Type::kInt64},
                            {"limit", Type::kBool}};
    return Must(Statistics::FromRows(fields, ViewsOf(columns), std::vector<size_t>{1, 2, 3, 4}));
  }();
  return rows;
}

// What each query of a file keeps.
std::vector<std::string> KeptByEach(std::string_view text) {
  std::vector<std::string> kept;
  for (const Query& query : Must(ParseQueryFile(text)).queries) {
    kept.push_back(Kept(Rows(), Must(Filter::Bind(query.predicate, Rows().fields()))));
  }
  return kept;
}

std::string Repeat(std::string_view text, size_t count) {
  std::string repeated;
  while (count-- > 0) repeated += text;
  return repeated;
}

constexpr char kQueries[] = R"(-- Comments, blank lines and statements over several lines.

x = 1
select * from t where city = 'it''s';  SELECT count(*) FROM t WHERE "order date" > '1970-01-02'
/* A filter that
   goes on. */ x >= 2
  And s.y < 30
SELECT city,
       sum(x) AS total
FROM db.t AS a
WHERE a.x IN (1,
              3)
GROUP BY city
ORDER BY total DESC
# Nothing in a string ends a query.
City = 'a;b -- c'
limit = true
NOT `x` = 1 AND [order date] < DATE '1970-01-03' ;
)";

TEST(QueryFile, TakesQueriesAsPeopleTypeThem) {
  const auto expected = ElementsAre("#...", ".#..", "..##", ".#..", "#.#.", "...#", ".#.#", ".#..");
  EXPECT_THAT(KeptByEach(kQueries), expected);
  for (const char* line_end : {"\r\n", "\r", " \t\n"}) {
    const std::string text = "\xef\xbb\xbf" + absl::StrReplaceAll(kQueries, {{"\n", line_end}});
    EXPECT_THAT(KeptByEach(text), expected);
    std::vector<size_t> lines;
    for (const Query& query : Must(ParseQueryFile(text)).queries) lines.push_back(query.line);
    EXPECT_THAT(lines, ElementsAre(3, 4, 4, 6, 8, 16, 17, 18));
  }
  EXPECT_THAT(KeptByEach(" \n-- none\n;"), IsEmpty());
}

TEST(QueryFile, PassesOverOtherStatements) {
  const QueryFile file = Must(ParseQueryFile("SET threads = 4;\nx = 1\nUSE db\n"));
  EXPECT_EQ(file.queries.size(), 1);
  EXPECT_THAT(file.warnings, ElementsAre(HasSubstr("line 1"), HasSubstr("line 3")));
}

TEST(Statements, KeepWhatAnyScanOfTheTableNeeds) {
  const std::pair<const char*, const char*> cases[] = {
      {"SELECT * FROM t", "####"},
      {"FROM t WHERE x = 1", "#..."},
      {"FROM t SELECT city WHERE x = 1", "#..."},
      {"EXPLAIN SELECT 1 FROM 'data/*.parquet' WHERE x = 1 LIMIT 5", "#..."},
      {"DELETE FROM t WHERE x = 1", "#..."},
      {"SELECT x FROM t WHERE x = 1 UNION ALL SELECT x FROM t WHERE x = 3", "#.#."},
      {"WITH r AS (SELECT * FROM t WHERE x > 1) SELECT * FROM r", ".##."},
      {"SELECT * FROM (SELECT x + 1 AS x FROM t) WHERE x = 2", "#..."},
      {"SELECT * FROM t WHERE x = 1 AND s.y > (SELECT avg(s.y) FROM t)", "####"},
      {"SELECT * FROM t WHERE x = 1 AND city IN (SELECT name FROM u)", "#..."},
      {"SELECT * FROM t JOIN u ON t.x = u.id AND t.x < 3 WHERE u.name = 'a'", "##.."},
      {"SELECT * FROM t a, t b WHERE a.x = 1 AND b.x = 2", "##.."},
      {"SELECT * FROM t LEFT JOIN u ON t.x = 1 AND u.id = 2", "####"},
      {"SELECT * FROM u LEFT JOIN t ON t.x = u.id WHERE t.x IS NULL", "####"},
      {"SELECT * FROM IDENTIFIER('db.t') LATERAL VIEW OUTER explode(a) e AS k, v WHERE x = 1",
       "#..."},
      {"SELECT * FROM t CROSS JOIN UNNEST(a) WITH ORDINALITY AS u(e, n) WHERE x = 1", "#..."},
      {"SELECT * FROM t, UNNEST(a) AS e WITH OFFSET AS n WHERE x = 1", "#..."},
      {"SELECT * FROM t WHERE x = 1 AND city #>> '{a}' = 'b' OR x = 2", "##.."},
      {"SELECT * FROM (SELECT x FROM t UNION ALL SELECT city FROM t) WHERE x = 1", "####"},
      {"SELECT city FROM t GROUP BY city HAVING min(x) = 1", "####"},
  };
  for (const auto& [sql, kept] : cases) EXPECT_EQ(Kept(Rows(), sql), kept) << sql;

  const char* join = "SELECT * FROM t JOIN u USING (x) WHERE t.city = 'Oslo'";
  EXPECT_EQ(Kept(Rows(), join), "####");
  EXPECT_EQ(Kept(Rows(), BindSql(join, Rows().fields(), {.table = "T"})), "#...");
}

TEST(Statements, FoldWholeDaysIntoDates) {
  const std::pair<const char*, const char*> cases[] = {
      {"DATE '1970-01-04' - INTERVAL '2' DAY", ".#.."},
      {"DATE '1969-12-27' + INTERVAL 1 WEEK", "..#."},
      {"DATE '1969-11-02' + INTERVAL '1 month' + INTERVAL 1 MONTH", ".#.."},
      {"DATE '1971-01-01' - INTERVAL '1' YEAR", "#..."},
      {"DATE '1969-10-31' + INTERVAL 1 MONTH + INTERVAL 33 DAY", ".#.."},
      {"to_date('1970-01-01', 'YYYY-MM-DD') + 1", ".#.."},
      {"TIMESTAMP('1970-01-02')", ".#.."},
      {"DATE '1970-01-01' + INTERVAL 1 DAY * 2", "####"},
      {"DATE '1970-01-01' + INTERVAL 24 HOUR", ".#.."},
      {"CURRENT_DATE - INTERVAL 1 DAY", "####"},
  };
  for (const auto& [date, kept] : cases) {
    EXPECT_EQ(Kept(Rows(), std::string("`order date` = ") + date), kept) << date;
  }
}

TEST(Errors, GiveLineAndColumn) {
  const std::pair<const char*, const char*> cases[] = {
      {"x = 1\r\nx = = 2", "line 2, column 5: expected a column or a value, but found '='"},
      {"city = 'é' y", "line 1, column 12: expected AND, OR"},
      {"x = 1\n\n(x = 2", "line 3, column 7: expected ')'"},
      {"x BETWEEN 1 OR 2", "line 1, column 13: expected AND"},
      {"x IN ()", "line 1, column 7"},
      {"x = 1 AND", "line 1, column 10"},
      {"x = 1\ncity = 'Oslo", "line 2, column 8: the quote in 'Oslo is never closed"},
      {"x = 1 /* on", "line 1, column 7: this comment is never closed"},
      {"SELECT * WHERE x = 1", "line 1, column 10: expected FROM"},
      {"city = ‘Oslo’", "line 1, column 8: found a curly quote"},
      {"city = 'Zo\xeb'", "not UTF-8"},
  };
  for (const auto& [text, message] : cases) EXPECT_TRUE(FailsWith(ParseQueryFile(text), message));
  EXPECT_TRUE(FailsWith(Predicate::Parse(" -- nothing"), "empty"));
  EXPECT_TRUE(FailsWith(Predicate::Parse("x = 1; x = 2"), "column 8: expected one filter"));
}

TEST(Errors, NameAnUnknownColumnAndTheNearest) {
  const QueryFile file = Must(ParseQueryFile("x = 1\nSELECT * FROM t WHERE citty = 'a' AND x = 2"));
  const Predicate& mistyped = file.queries[1].predicate;
  const auto filter = Filter::Bind(mistyped, Rows().fields());
  for (const char* part : {"citty", "City"}) EXPECT_TRUE(FailsWith(filter, part));

  const Filter lenient =
      Must(Filter::Bind(mistyped, Rows().fields(), {.allow_unknown_columns = true}));
  EXPECT_EQ(Kept(Rows(), lenient), ".#..");
  EXPECT_THAT(lenient.warnings(), ElementsAre(HasSubstr("citty")));
  EXPECT_TRUE(FailsWith(Filter::Bind(Must(Predicate::Parse("city = \"Oslo\"")), Rows().fields()),
                        "single quotes"));
}

TEST(Limits, RefuseDeepOrLongQueries) {
  for (const char* opener : {"(", "NOT ", "- ", "f(", "CASE ", "x IN (", "SELECT * FROM (", "["}) {
    EXPECT_TRUE(FailsWith(Predicate::Parse(Repeat(opener, 50'000)), "nests more than 100"))
        << opener;
  }
  EXPECT_EQ(Kept(Rows(), Repeat("(", 100) + "x = 1" + Repeat(")", 100)), "#...");
  EXPECT_EQ(Kept(Rows(), Repeat("x = 7 OR ", 20'000) + "x = 1"), "#...");
  EXPECT_TRUE(FailsWith(Predicate::Parse(Repeat("x = 7 OR ", 120'000)), "longer than 1048576"));
  EXPECT_TRUE(FailsWith(ParseQueryFile(std::string(kMaxQueryFileBytes + 1, ' ')), "the limit"));

  Predicate built = Predicate::IsNull("x");
  for (int depth = 0; depth <= kMaxQueryDepth; ++depth) built = Predicate::Not(built);
  EXPECT_TRUE(FailsWith(Filter::Bind(built, Rows().fields()), "nests more than 100"));
}

TEST(Predicate, SpellsSqlThatMeansTheSame) {
  const Literal names[] = {Literal::String("it's"), Literal::Null()};
  const Predicate terms[] = {
      Predicate::In("City", names), Predicate::StartsWith("City", "a;b"),
      Predicate::Not(Predicate::Between("order date", Literal::String("1970-01-02"),
                                        Literal::String("1970-01-09")))};
  const Predicate predicate = Predicate::Or(terms);
  EXPECT_EQ(Kept(Rows(), Must(Filter::Bind(predicate, Rows().fields()))), "##.#");
  EXPECT_EQ(Kept(Rows(), predicate.ToString()), "##.#");
}

// Splices pieces of SQL and random bytes into valid queries. Under the sanitizers this finds
// faults of memory too. For a longer run: --gtest_filter='Fuzz*' --gtest_shuffle --gtest_repeat=N.
TEST(Fuzz, AnyTextGivesFiltersOrALocatedError) {
  const std::string_view seeds[] = {
      kQueries,
      "x NOT BETWEEN -1e3 AND +.5 OR (x, 2) IN ((1, 2))",
      "x IS NOT DISTINCT FROM 99999999999999999",
      "city NOT LIKE 'a\\_%b' ESCAPE '\\' AND city <=> X'00ff' OR city ILIKE E'\\'' || $1",
      "`order date` < DATE '2024-01-30' + INTERVAL '3' MONTH OR CAST('1970-01-01T00:00Z' AS DATE)",
      ("WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT CASE WHEN a THEN {b} "
       "END "
       "FROM r, (t LEFT JOIN f(x) u ON t.x = u.x) WHERE EXISTS (SELECT [1] FROM t WHERE "
       "s.y::int)")};
  internal::Random random(GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed()
                                                  : 0);
  const auto pick = [&] { return seeds[random.Below(std::size(seeds))]; };
  int bound_count = 0;
  for (int round = 0; round < 30'000; ++round) {
    std::string text(pick());
    for (uint64_t edits = 1 + random.Below(4); edits > 0; --edits) {
      const std::string_view other = pick();
      const std::string piece =
          random.Below(5) == 0
              ? std::string(1, static_cast<char>(random.Next()))
              : std::string(other.substr(random.Below(other.size()), random.Below(12)));
      text.replace(random.Below(text.size() + 1), random.Below(8), piece);
    }
    const std::vector<char> exact(text.begin(), text.end());  // No terminator to hide an overrun.
    const absl::StatusOr<QueryFile> file = ParseQueryFile({exact.data(), exact.size()});
    if (!file.ok()) {
      ASSERT_TRUE(FailsWith(file, ", column ") || FailsWith(file, "zero bytes")) << text;
      continue;
    }
    for (const Query& query : file->queries) {
      const absl::StatusOr<Filter> filter =
          Filter::Bind(query.predicate, Rows().fields(), {.allow_unknown_columns = true});
      if (!filter.ok()) {  // For a constant that is no value of its column.
        ASSERT_TRUE(absl::IsInvalidArgument(filter.status())) << filter.status();
        continue;
      }
      ASSERT_EQ(Kept(Rows(), *filter).size(), 4);
      ASSERT_LE(filter->Ranges().size(), filter->fields().size());
      ++bound_count;
    }
  }
  EXPECT_GT(bound_count, 5'000);
}

}  // namespace
}  // namespace lakecurve::test
