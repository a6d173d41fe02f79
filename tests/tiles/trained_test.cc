#include <algorithm>
#include <map>
#include <vector>

#include "gmock/gmock.h"
#include "layout/tables.h"
#include "support/testing.h"

namespace lakecurve::test {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::Ge;
using ::testing::Le;

// Each box asks for one value of one column.
QueryBoxes Equalities(size_t column_count, const std::vector<std::pair<size_t, int64_t>>& tests) {
  Columns bounds(column_count, Column(Type::kInt64));
  for (const auto& [column, value] : tests) {
    for (size_t c = 0; c < column_count; ++c) {
      c == column ? bounds[c].Append(ColumnView::Of(std::vector{value})) : bounds[c].AppendNulls(1);
    }
  }
  return {bounds, bounds};
}

Layout Trained(const Columns& columns, QueryBoxes queries, const LayoutOptions& options) {
  KeySpec spec = SpecFor(columns, Order::kTiles);
  spec.tiles.queries = std::move(queries);
  return Must(LayOut(spec, ViewsOf(columns), options));
}

TEST(TrainedTiles, ServeTheRegionThatQueriesAskFor) {
  const Columns columns = UniformColumns(50'000, {1000, 1000});
  std::vector<std::pair<size_t, int64_t>> recent(200);
  for (int64_t i = 0; i < 200; ++i) recent[i] = {0, 900 + i % 100};
  const Layout layout = Trained(columns, Equalities(2, recent), {64});
  const std::vector<int> opened = PartsOpened(columns[0], layout.permutation, layout.file_ends);
  EXPECT_THAT(std::vector(opened.begin() + 900, opened.end()), Each(Le(2)));  // Untrained, 8.
  // The rest, which the log never asks for, is clustered on both.
  EXPECT_LT(MeanPartsOpened(columns[1], layout.permutation, layout.file_ends), 17);
}

TEST(TrainedTiles, FindTheLastOfThirtyTwoColumnsAndGoOnIntoRowGroups) {
  Columns columns;
  for (size_t c = 0; c < 32; ++c) {
    columns.push_back(Column::CopyOf(UniformColumns(4000 + c, {40})[0].view().Slice(0, 4000)));
  }
  std::vector<std::pair<size_t, int64_t>> tests(40);
  for (int64_t value = 0; value < 40; ++value) tests[value] = {31, value};
  const Layout layout =
      Trained(columns, Equalities(32, tests), {.file_count = 4, .row_groups_per_file = 2});
  EXPECT_EQ(MeanPartsOpened(columns[31], layout.permutation, layout.file_ends), 1);
  EXPECT_EQ(MeanPartsOpened(columns[31], layout.permutation, layout.row_group_ends), 1);
}

TEST(TrainedTiles, PartNoValueWhereWholeValuesFillTheFiles) {
  for (const auto& [count, files] : {std::pair(60, 12U), std::pair(36, 9U), std::pair(100, 20U)}) {
    const int64_t values = count;
    const std::vector<int64_t> rows = ShuffledNumbers(values * 50);
    const Columns columns = {Relabel(rows, [=](int64_t n) { return n % values; }), ColumnOf(rows)};
    std::vector<std::pair<size_t, int64_t>> tests(values);
    for (int64_t value = 0; value < values; ++value) tests[value] = {0, value};
    const Layout layout = Trained(columns, Equalities(2, tests), {files});
    EXPECT_EQ(MeanPartsOpened(columns[0], layout.permutation, layout.file_ends), 1) << values;
  }
}

TEST(TrainedTiles, HeedWeightsAndAlternatives) {
  const Columns columns = UniformColumns(10'000, {2, 2});
  const auto cut_column = [&](const QueryBoxes& queries) {
    const Layout layout = Trained(columns, queries, {2});
    return MeanPartsOpened(columns[0], layout.permutation, layout.file_ends) == 1 ? 0 : 1;
  };
  QueryBoxes queries = Equalities(2, {{0, 0}, {0, 1}, {1, 0}});
  EXPECT_EQ(cut_column(queries), 0);
  queries.weights = {1, 1, 5};
  EXPECT_EQ(cut_column(queries), 1);
  // One query for either value reads both, however they are parted.
  queries.ends = {2, 3};
  queries.weights = {5, 1};
  EXPECT_EQ(cut_column(queries), 1);
}

TEST(TrainedTiles, GatherTheNullsThatQueriesAskFor) {
  Columns columns = UniformColumns(10'000, {100, 100});
  std::vector<uint8_t> is_null(10'000);
  for (size_t row = 0; row < is_null.size(); row += 10) is_null[row] = 1;
  columns[1] = Column::CopyOf(columns[1].view().WithNullBytes(is_null.data()));
  QueryBoxes queries{.is_null = Columns(2, Column(Type::kBool))};
  queries.is_null[0].AppendNulls(1);
  internal::AppendValue(internal::Value::Ordinal(1), queries.is_null[1]);
  const Layout layout = Trained(columns, queries, {10});
  int files_with_nulls = 0;
  for (size_t file = 0; file < 10; ++file) {
    files_with_nulls +=
        std::ranges::any_of(layout.FileRows(file), [&](uint32_t row) { return is_null[row] != 0; });
  }
  EXPECT_EQ(files_with_nulls, 1);
}

// The tree's own leaves must be the files, whatever the ties, nulls and tolerance.
TEST(TrainedTiles, LeavesHaveTheSizesThatWereAskedFor) {
  internal::Random random(1);
  for (int round = 0; round < 40; ++round) {
    const size_t row_count = round == 0 ? 60'000 : 1500;  // The first has more values than codes.
    Columns columns = AwkwardColumns(row_count, random);
    columns.push_back(ColumnOf(ShuffledNumbers(row_count)));
    KeySpec spec = SpecFor(columns, Order::kTiles);
    for (const Column& column : columns) {
      const bool is_open = random.Below(2) == 0 && &column != &columns.back();
      spec.tiles.queries.lower.push_back(Column::CopyOf(
          is_open ? ColumnView::Nulls(column.type(), 30) : column.view().Slice(0, 30)));
    }
    spec.tiles.queries.upper = spec.tiles.queries.lower;
    spec.tiles.file_count = 1 + random.Below(40);
    spec.tiles.size_tolerance = round % 2 * 0.15;
    const Key key = Must(Key::Parse(Must(Key::Fit(spec, ViewsOf(columns))).Serialize()));

    std::vector<uint64_t> keys(row_count);
    Scratch scratch;
    ASSERT_OK(key.Compute(ViewsOf(columns), scratch, keys));
    std::vector<double> sizes(spec.tiles.file_count);
    for (const uint64_t file : keys) ++sizes.at(file);
    const double equal = 1.0 * row_count / spec.tiles.file_count;
    const double slack = spec.tiles.size_tolerance * equal + 1;
    ASSERT_THAT(sizes, Each(AllOf(Ge(equal - slack), Le(equal + slack)))) << round;
  }
}

TEST(TrainedTiles, TakeSamplesWithFewerDistinctRowsThanFiles) {
  for (const size_t row_count : {0, 1, 2, 5, 3000}) {
    const Columns columns = UniformColumns(row_count, {3, 1});
    const Layout layout = Trained(columns, Equalities(2, {{0, 1}, {1, 0}, {0, 7}}), {20, 2});
    EXPECT_EQ(layout.file_ends.size(), std::min<size_t>(row_count, 20));
    EXPECT_EQ(layout.permutation.size(), row_count);
  }
}

}  // namespace
}  // namespace lakecurve::test
