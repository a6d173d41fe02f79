#include "learn/demand.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <set>
#include <vector>

#include "gmock/gmock.h"
#include "layout/tables.h"
#include "learn/transport.h"
#include "support/testing.h"

namespace lakecurve::internal::learn {
namespace {

using test::ColumnOf;
using test::Columns;

Space SpaceOf(const Columns& columns) {
  Space space;
  for (const Column& column : columns) space.AddColumn(column.view(), RankDensely(column.view()));
  return space;
}

Value Int(int64_t value) { return ValueAt(ColumnView::Of(std::vector{value}), 0); }

TEST(Space, CodesKeepTheOrderOfValuesAndFollowTheirShares) {
  Random random(1);
  for (int round = 0; round < 12; ++round) {
    const Columns columns = {test::AwkwardColumn(round < 2 ? 40'000 : 500, random),
                             ColumnOf(test::ShuffledNumbers(round < 2 ? 40'000 : 500))};
    const Space space = SpaceOf(columns);
    const DenseRanks dense = RankDensely(columns[0].view());
    std::vector<Code> codes;
    for (const uint32_t row : dense.example_rows) codes.push_back(space.points()[row][0]);
    ASSERT_TRUE(std::ranges::is_sorted(codes)) << round;
    if (codes.size() <= 16'384) {
      ASSERT_EQ(std::ranges::adjacent_find(codes), codes.end()) << round;
    }
    const auto median = space.Locate(1, Int(columns[1].size() / 2), Int(columns[1].size() / 2));
    EXPECT_NEAR(median.value_or(std::pair<Code, Code>()).first, kMaxCode / 2.0, 100);
  }
}

TEST(Space, LocatesValuesThatTheSampleLacks) {
  const Columns columns = {ColumnOf(std::vector<int64_t>{10, 20, 30})};
  const Space space = SpaceOf(columns);
  const auto code = [&](size_t row) { return space.points()[row][0]; };
  EXPECT_EQ(space.Locate(0, Int(11), Int(30)), std::pair(code(1), code(2)));
  EXPECT_EQ(space.Locate(0, Value(), Int(19)), std::pair(code(0), code(0)));
  EXPECT_EQ(space.Locate(0, Int(15), Int(15)), std::pair(code(1), code(0)));
  EXPECT_EQ(space.Locate(0, Int(31), Value()), std::nullopt);
  EXPECT_EQ(space.Locate(0, Value(), Int(9)), std::nullopt);
}

QueryBoxes Equalities(const std::vector<int64_t>& first, const std::vector<int64_t>& second) {
  return {{ColumnOf(first), ColumnOf(second)}, {ColumnOf(first), ColumnOf(second)}};
}

TEST(Demand, AShortLogIsWidenedWhereItsConstantsChange) {
  const Columns columns = test::UniformColumns(20'000, {1000, 5});
  const Space space = SpaceOf(columns);
  const Demand demand = Locate(Equalities({900, 925, 950, 975, 999}, {2, 2, 2, 2, 2}), space, 100);
  std::set<Code> first;
  std::set<Code> second;
  for (const Request& request : demand.requests) {
    const Box& arm = request.arms[0];
    if (arm.low[0] == arm.high[0]) first.insert(arm.low[0]);
    if (arm.low[1] == arm.high[1]) second.insert(arm.low[1]);
  }
  EXPECT_GT(first.size(), 100);
  EXPECT_GT(*first.begin(), 0.85 * kMaxCode);  // Still the latest values.
  EXPECT_EQ(second.size(), 1);
}

TEST(Demand, ALongLogIsThinnedButKeepsItsHeavyQueries) {
  const Columns columns = test::UniformColumns(20'000, {1000, 1000});
  const Space space = SpaceOf(columns);
  std::vector<int64_t> first(6000);
  std::vector<int64_t> second(6000);
  for (int64_t i = 0; i < 6000; ++i) std::tie(first[i], second[i]) = std::pair(i % 1000, i / 6);
  QueryBoxes queries = Equalities(first, second);
  queries.weights.assign(6000, 1);
  queries.weights[77] = 5999;
  const std::vector<Request> requests = Locate(queries, space, 100, /*caution=*/0).requests;
  EXPECT_LT(requests.size(), 2200);
  EXPECT_DOUBLE_EQ(std::ranges::max(requests, {}, &Request::weight).weight, 0.5);
  double total = 0;
  for (const Request& request : requests) total += request.weight;
  EXPECT_NEAR(total, 1, 0.001);
}

TEST(Demand, TheBackgroundWeighsLessBesideALogThatReadsLittle) {
  const Columns columns = test::UniformColumns(20'000, {1000, 1000});
  const Space space = SpaceOf(columns);
  const auto fragment_weight = [&](size_t part_count) {
    const Demand demand = Locate(Equalities({5}, {7}), space, part_count);
    EXPECT_EQ(demand.requests.size(), 3);  // The query, and each of its columns alone.
    return std::ranges::min(demand.requests, {}, &Request::weight).weight;
  };
  EXPECT_DOUBLE_EQ(fragment_weight(2), 0.1);
  EXPECT_NEAR(fragment_weight(400), 0.001, 1e-9);
}

TEST(Demand, QueriesTravelWhole) {
  QueryBoxes queries = Equalities({1, 2, 3}, {4, 5, 6});
  queries.upper[1] = Column(Type::kString);
  queries.upper[1].AppendNulls(3);
  queries.ends = {1, 3};
  queries.weights = {2.5, 1};
  const std::string bytes = SerializeQueries(queries);
  const QueryBoxes parsed = test::Must(ParseQueries(bytes));
  EXPECT_EQ(ValuesOf(parsed.lower[1].view()), ValuesOf(queries.lower[1].view()));
  EXPECT_EQ(parsed.upper[1].type(), Type::kString);
  EXPECT_EQ(parsed.ends, queries.ends);
  EXPECT_EQ(parsed.weights, queries.weights);
  for (size_t size = 0; size < bytes.size(); ++size)
    EXPECT_FALSE(ParseQueries(bytes.substr(0, size)).ok());
}

}  // namespace
}  // namespace lakecurve::internal::learn
