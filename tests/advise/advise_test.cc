#include "lakecurve/advise/advise.h"

#include "absl/strings/str_replace.h"
#include "base/random.h"
#include "gmock/gmock.h"
#include "lakecurve/simulate/synthetic.h"
#include "support/columns.h"
#include "support/testing.h"

namespace lakecurve::test {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::UnorderedElementsAre;

// Five columns of 1,000 values, of which c4 follows c0.
const Table& Rows() {
  static const Table table = [] {
    std::vector correlations(5, std::vector(5, 0.0));
    for (size_t c = 0; c < 5; ++c) correlations[c][c] = 1;
    correlations[0][4] = correlations[4][0] = 0.9999;
    return Must(CorrelatedTable({30'000, std::vector(5, 1000U)}, correlations));
  }();
  return table;
}

// So many queries of each shape, with a random value for ?.
Workload Log(const std::vector<std::pair<int, std::string>>& shapes) {
  internal::Random random(1);
  std::string sql;
  for (const auto& [count, shape] : shapes) {
    for (int i = 0; i < count; ++i) {
      sql += absl::StrReplaceAll(shape + "\n", {{"?", std::to_string(random.Below(1000))}});
    }
  }
  return Must(ParseWorkload(sql, Rows().fields));
}

std::vector<std::string> Names(const Advice& advice) {
  std::vector<std::string> names;
  names.reserve(advice.spec.columns.size());
  for (const KeyColumn& column : advice.spec.columns) names.push_back(column.name);
  return names;
}

const AdviseOptions kOptions = {.cuts = {.file_count = 64}};

TEST(Advise, FindsTheFilteredColumnsAndSetsANearCopyAside) {
  const Workload log = Log({{90, "c0 = ?"}, {30, "c4 = ?"}, {100, "c1 = ?"}, {100, "c2 = ?"}});
  const Advice advice = Must(Advise(Rows(), log, kOptions));
  EXPECT_THAT(Names(advice), UnorderedElementsAre("c0", "c1", "c2"));
  EXPECT_EQ(advice.spec.order, Order::kHilbert);
  ASSERT_EQ(advice.redundant.size(), 1);
  EXPECT_EQ(advice.redundant[0].name, "c4");
  EXPECT_EQ(advice.redundant[0].follows, "c0");
  EXPECT_TRUE(advice.worth_rewriting);
  EXPECT_FALSE(advice.log_too_short);
  EXPECT_GT(advice.held_out_queries, 100);
  EXPECT_NEAR(advice.before.cost.files, 64, 1);
  EXPECT_NEAR(advice.after.cost.files, 17, 1.5);
}

TEST(Advise, WeighsColumnsByTheirUse) {
  const Advice advice = Must(Advise(Rows(), Log({{240, "c2 = ?"}, {60, "c1 = ?"}}), kOptions));
  ASSERT_EQ(Names(advice), (std::vector<std::string>{"c2", "c1"}));
  EXPECT_GE(advice.spec.columns[0].weight / advice.spec.columns[1].weight, 2);
}

TEST(Advise, SaysWhenAPlainSortIsBest) {
  const Advice advice = Must(Advise(Rows(), Log({{150, "c3 = ?"}}), kOptions));
  EXPECT_EQ(Names(advice), std::vector<std::string>{"c3"});
  EXPECT_EQ(advice.spec.order, Order::kLinear);
  EXPECT_THAT(advice.notes, Contains(HasSubstr("plain sort")));
}

TEST(Advise, DistrustsAShortLog) {
  const Advice advice = Must(Advise(Rows(), Log({{5, "c3 = ?"}}), kOptions));
  EXPECT_TRUE(advice.log_too_short);
  EXPECT_THAT(advice.notes, Contains(HasSubstr("too short to trust")));
}

TEST(Advise, SaysWhenARewriteWouldNotPay) {
  const Advice advice = Must(Advise(Rows(), Log({{150, "c3 > 50"}}), kOptions));
  EXPECT_FALSE(advice.worth_rewriting);
  EXPECT_THAT(advice.notes, Contains(HasSubstr("would not pay")));
}

TEST(Advise, RecommendsTilesOnlyWhenAsked) {
  if (!HasTiles()) GTEST_SKIP() << "built without tiles";
  const Workload log = Log({{150, "c1 = ?"}, {150, "c2 = ?"}});
  AdviseOptions options = {.cuts = {.file_count = 100}};
  EXPECT_EQ(Must(Advise(Rows(), log, options)).spec.order, Order::kHilbert);
  options.consider_tiles = true;
  EXPECT_EQ(Must(Advise(Rows(), log, options)).spec.order, Order::kTiles);
}

TEST(Advise, NamesWhatLeavesItNothingToChoose) {
  EXPECT_TRUE(FailsWith(Advise(Rows(), Log({{3, "abs(c1) = ?"}})), "no query has a filter"));
  EXPECT_TRUE(FailsWith(Advise(Table::Empty(Rows().fields), Log({{3, "c1 = ?"}})), "no rows"));
}

// Counts the reads of Rows().
struct CountingReader : TableReader {
  absl::StatusOr<std::vector<Field>> Fields() const override { return Rows().fields; }
  absl::StatusOr<Table> Read(std::span<const std::string> names) const override {
    ++reads;
    if (absl::Status found = Rows().Select(names).status(); !found.ok()) return found;
    return Rows();
  }
  mutable int reads = 0;
};

TEST(ChooseKey, ChoosesColumnsAndKeepsWhatWasGiven) {
  KeyRequest request = {
      .spec = {.bits = 9}, .queries = Log({{20, "c3 = ?"}}), .cuts = kOptions.cuts};
  const KeyChoice choice = Must(ChooseKey(request, CountingReader()));
  EXPECT_EQ(FormatKeyColumns(choice.spec.columns), "c3");
  EXPECT_EQ(choice.spec.order, Order::kLinear);
  EXPECT_EQ(choice.spec.bits, 9);
  EXPECT_TRUE(choice.log_too_short);
  request.order = Order::kZOrder;
  EXPECT_EQ(Must(ChooseKey(request, CountingReader())).spec.order, Order::kZOrder);
}

TEST(ChooseKey, TrainsTilesOnNamedColumnsWithoutReadingRows) {
  const CountingReader reader;
  KeyRequest request = {.spec = {.columns = {{"C1"}, {"c2"}}}};
  EXPECT_EQ(Must(ChooseKey(request, reader)).spec.order, Order::kHilbert);
  request.order = Order::kTiles;
  request.queries = Log({{7, "c1 = ?"}, {5, "c0 = ?"}});
  const KeySpec spec = Must(ChooseKey(request, reader)).spec;
  EXPECT_EQ(FormatKeyColumns(spec.columns), "c1,c2");
  EXPECT_EQ(spec.tiles.queries.lower.at(0).size(), 7);
  EXPECT_EQ(reader.reads, 0);
}

TEST(ChooseKey, RefusesQueriesThatAreMissingOrOfNoUse) {
  EXPECT_TRUE(FailsWith(ChooseKey({}, CountingReader()), "needs queries"));
  const KeyRequest named = {.spec = {.columns = {{"c1"}}}, .queries = Log({{1, "c1 = ?"}})};
  EXPECT_TRUE(FailsWith(ChooseKey(named, CountingReader()), "tiles"));
}

}  // namespace
}  // namespace lakecurve::test
