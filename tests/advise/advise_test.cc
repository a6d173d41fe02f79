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
Workload Log(const std::vector<std::pair<int, std::string>>& shapes, uint64_t seed = 1) {
  internal::Random random(seed);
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
const AdviseOptions kFixedOnly = {.cuts = kOptions.cuts, .consider_learned = false};

// Of the whole table, laid out as advised.
double ShareRead(const Advice& advice, const Workload& log) {
  return Must(Simulate(Must(SummarizeClustered(Rows(), advice.spec, advice.cuts)), log.filters))
      .row_share;
}

// Wide ranges of c1 gain from its first cut or two alone, which a Hilbert curve cannot put first.
Workload MixedLog(uint64_t seed) {
  return Log({{100, "c1 < 250"},
              {100, "c0 = ? AND c1 >= 250"},
              {60, "c2 = ? AND c3 > 500"},
              {40, "c3 <= 500"}},
             seed);
}

TEST(Advise, FindsTheFilteredColumnsAndSetsANearCopyAside) {
  const Workload log = Log({{90, "c0 = ?"}, {30, "c4 = ?"}, {100, "c1 = ?"}, {100, "c2 = ?"}});
  const Advice advice = Must(Advise(Rows(), log, kOptions));
  EXPECT_THAT(Names(advice), UnorderedElementsAre("c0", "c1", "c2"));
  EXPECT_EQ(advice.fixed_spec.order, Order::kHilbert);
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
  const Advice advice = Must(Advise(Rows(), Log({{240, "c2 = ?"}, {60, "c1 = ?"}}), kFixedOnly));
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
  EXPECT_NE(Must(Advise(Rows(), log, options)).spec.order, Order::kTiles);
  options.consider_tiles = true;
  EXPECT_EQ(Must(Advise(Rows(), log, options)).spec.order, Order::kTiles);
}

TEST(Advise, LearnsACurveThatServesOtherQueriesBetterThanHilbert) {
  const Advice advice = Must(Advise(Rows(), MixedLog(1), kOptions));
  ASSERT_EQ(advice.spec.order, Order::kLearned);
  EXPECT_GT(advice.held_out_gain, 0.01);
  EXPECT_LE(advice.after.background_share, 1.02 * advice.fixed.background_share);
  const double read = ShareRead(advice, MixedLog(2));
  EXPECT_LT(read, 0.99 * ShareRead(Must(Advise(Rows(), MixedLog(1), kFixedOnly)), MixedLog(2)));
  EXPECT_NEAR(advice.after.cost.row_share, read, 0.05 * read);
  EXPECT_EQ(FormatOrder(Must(Advise(Rows(), MixedLog(1), kOptions)).spec),
            FormatOrder(advice.spec));
}

TEST(Advise, TrainsATreeOnEveryFilteredColumn) {
  if (!HasTiles()) GTEST_SKIP() << "built without tiles";
  AdviseOptions options = kOptions;
  options.order = Order::kTiles;
  const Advice advice = Must(Advise(Rows(), MixedLog(1), options));
  EXPECT_THAT(Names(advice), UnorderedElementsAre("c0", "c1", "c2", "c3"));
  EXPECT_EQ(advice.spec.tiles.queries.ends.size(), 300);
  EXPECT_EQ(advice.cuts.size_tolerance, 0.15);
  const double read = ShareRead(advice, MixedLog(2));
  EXPECT_LT(read, 0.85 * advice.fixed.cost.row_share);
  EXPECT_NEAR(advice.after.cost.row_share, read, 0.05 * read);
}

TEST(Advise, NoOrderGetsMoreColumnsThanAllowed) {
  for (const Order order : {Order::kHilbert, Order::kLearned, Order::kTiles}) {
    if (order == Order::kTiles && !HasTiles()) continue;
    const AdviseOptions options = {.cuts = {.file_count = 16}, .max_columns = 2, .order = order};
    const Advice advice = Must(Advise(Rows(), MixedLog(1), options));
    EXPECT_EQ(advice.spec.order, order);
    EXPECT_LE(advice.spec.columns.size(), 2);
  }
}

TEST(Advise, AQueryCountsAsOftenAsItRan) {
  Workload log = Log({{1, "c1 BETWEEN 500 AND 510"}, {60, "c2 = ?"}});
  const AdviseOptions options = {.cuts = kOptions.cuts, .max_columns = 1};
  EXPECT_EQ(Names(Must(Advise(Rows(), log, options))), std::vector<std::string>{"c2"});
  log.weights.assign(61, 1);
  log.weights[0] = 500;
  for (const uint64_t seed : {0, 1, 2}) {  // Wherever the split would put it.
    const Advice advice =
        Must(Advise(Rows(), log, {.cuts = kOptions.cuts, .max_columns = 1, .seed = seed}));
    EXPECT_EQ(Names(advice), std::vector<std::string>{"c1"});
    EXPECT_FALSE(advice.log_too_short);
  }
}

TEST(Advise, SaysHowMuchRestsOnFunctions) {
  const Advice advice = Must(Advise(Rows(), Log({{100, "c1 + 1 = ?"}, {100, "c1 = ?"}}), kOptions));
  EXPECT_LT(advice.after.cost.row_share, 0.02);
  EXPECT_NEAR(advice.after.plain_share, 0.5, 0.02);
  EXPECT_THAT(advice.notes, Contains(HasSubstr("rests on skipping by functions")));
}

TEST(Advise, LearnsForPartitionsOfAnySize) {
  Table table = Rows();
  table.files = {{{1}, 0}, {{7}, 1}, {{992}, 2}, {{29'000}, 3}};
  for (const Order order : {Order::kLearned, Order::kTiles}) {
    if (order == Order::kTiles && !HasTiles()) continue;
    const Advice advice =
        Must(Advise(table, MixedLog(1), {.cuts = {.file_count = 16}, .order = order}));
    EXPECT_EQ(advice.after.file_count, 1 + 7 + 16 + 16);
    EXPECT_LT(advice.after.cost.row_share, 1.02 * advice.fixed.cost.row_share);
  }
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

TEST(ChooseKey, OptionsThatALearnedCurveWouldIgnoreRuleItOut) {
  KeyRequest request = {.queries = MixedLog(1), .cuts = kOptions.cuts};
  const KeySpec learned = Must(ChooseKey(request, CountingReader())).spec;
  EXPECT_EQ(learned.order, Order::kLearned);
  EXPECT_FALSE(learned.pattern.empty());
  request.spec.scale = Scale::kRange;
  EXPECT_NE(Must(ChooseKey(request, CountingReader())).spec.order, Order::kLearned);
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
  EXPECT_TRUE(
      FailsWith(ChooseKey({.spec = {.pattern = {0}}, .queries = named.queries}, CountingReader()),
                "a pattern is for"));
  EXPECT_TRUE(FailsWith(ChooseKey(named, CountingReader()), "tiles"));
}

}  // namespace
}  // namespace lakecurve::test
