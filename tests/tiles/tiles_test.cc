#include <algorithm>
#include <cmath>
#include <map>

#include "gmock/gmock.h"
#include "layout/tables.h"
#include "support/testing.h"

namespace lakecurve::test {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::Ge;
using ::testing::Le;

Layout Tiled(const Columns& columns, const LayoutOptions& options) {
  return Must(LayOut(SpecFor(columns, Order::kTiles), ViewsOf(columns), options));
}

std::vector<uint64_t> KeysOf(const Key& key, const Columns& columns) {
  std::vector<uint64_t> keys(columns[0].size());
  Scratch scratch;
  EXPECT_OK(key.Compute(ViewsOf(columns), scratch, keys));
  return keys;
}

TEST(Tiles, MeetTheLowerBoundWhereAGridExists) {
  const Columns columns = UniformColumns(100'000, {30, 30, 60});
  const Layout layout = Tiled(columns, {.file_count = 27, .row_groups_per_file = 8});
  for (const Column& column : columns) {
    EXPECT_EQ(MeanPartsOpened(column, layout.permutation, layout.file_ends), 9);
    EXPECT_EQ(MeanPartsOpened(column, layout.permutation, layout.row_group_ends), 36);
  }
}

TEST(Tiles, ComeCloseToTheBoundAtAnyFileCount) {
  const Columns columns = UniformColumns(50'000, {2000, 2000});
  for (const uint32_t file_count : {7, 10, 23, 50}) {
    const Layout layout = Tiled(columns, {file_count});
    EXPECT_LE(MeanFilesOpened(columns, layout), 1.05 * std::sqrt(file_count)) << file_count;
    const double equal = 50'000.0 / file_count;
    EXPECT_THAT(Sizes(layout.file_ends), Each(AllOf(Ge(0.9 * equal - 1), Le(1.1 * equal + 1))));
  }
}

TEST(Tiles, KeysAreTheFileAndTheRowGroup) {
  const Columns columns = UniformColumns(20'000, {1000, 1000});
  const LayoutOptions options = {.file_count = 10, .row_groups_per_file = 3};
  const Key key = Must(FitKey(SpecFor(columns, Order::kTiles), ViewsOf(columns), 20'000, options));
  const std::vector<uint64_t> keys = KeysOf(key, columns);
  const Layout layout = Must(SortAndCut(key, ViewsOf(columns), options));
  ASSERT_EQ(layout.row_group_ends.size(), 30);
  for (uint64_t group = 0, position = 0; group < 30; ++group) {
    for (; position < layout.row_group_ends[group]; ++position) {
      ASSERT_EQ(keys[layout.permutation[position]], group / 3 << 2 | group % 3);
    }
  }
}

TEST(Tiles, AWeightCutsItsColumnFiner) {
  const Columns columns = UniformColumns(50'000, {960, 960});
  KeySpec spec = SpecFor(columns, Order::kTiles);
  spec.columns[0].weight = 4;
  const Layout layout = Must(LayOut(spec, ViewsOf(columns), {64}));
  EXPECT_NEAR(MeanPartsOpened(columns[0], layout.permutation, layout.file_ends), 4, 0.3);
  EXPECT_NEAR(MeanPartsOpened(columns[1], layout.permutation, layout.file_ends), 16, 1);
}

// Rows that the sample never held must land in a tile too, and the same one after storing.
TEST(Tiles, RouteAnyRowAlikeAfterStoring) {
  internal::Random random(1);
  for (int round = 0; round < 60; ++round) {
    const Columns columns = AwkwardColumns(1500, random);
    std::vector<ColumnView> sample = ViewsOf(columns);
    const size_t sample_rows = random.Below(1000);
    for (ColumnView& column : sample) column = column.Slice(0, sample_rows);
    KeySpec spec = SpecFor(columns, Order::kTiles);
    spec.tiles.file_count = 1 + random.Below(40);
    const Key key = Must(Key::Fit(spec, sample));
    const std::vector<uint64_t> keys = KeysOf(key, columns);
    ASSERT_LT(std::ranges::max(keys), spec.tiles.file_count) << round;
    ASSERT_EQ(KeysOf(Must(Key::Parse(key.Serialize())), columns), keys) << round;

    std::map<std::vector<internal::Value>, uint64_t> tile_of;
    for (size_t row = 0; row < keys.size(); ++row) {
      std::vector<internal::Value> values;
      for (const Column& column : columns) values.push_back(internal::ValueAt(column.view(), row));
      ASSERT_EQ(tile_of.try_emplace(values, keys[row]).first->second, keys[row]) << round;
    }
  }
}

TEST(Tiles, RefuseShapesAndQueriesThatDoNotFit) {
  const Columns columns = UniformColumns(10, {5, 5});
  const auto fit = [&](TileOptions options) {
    KeySpec spec = SpecFor(columns, Order::kTiles);
    spec.tiles = std::move(options);
    return Key::Fit(spec, ViewsOf(columns));
  };
  EXPECT_TRUE(FailsWith(fit({.file_count = 0}), "not 0 files"));
  EXPECT_TRUE(FailsWith(fit({1 << 20, 1 << 20}), "16777216 row groups"));
  EXPECT_TRUE(FailsWith(fit({.size_tolerance = 1}), "size tolerance"));
  EXPECT_TRUE(FailsWith(fit({.queries = {{columns[0]}}}), "bounds for 1"));
  const Column text = ColumnOf(std::vector<std::string>(10));
  EXPECT_TRUE(FailsWith(fit({.queries = {{columns[0], text}}}), "bounds are string"));
  EXPECT_TRUE(FailsWith(fit({.queries = {.is_null = columns}}), "not bool"));
  EXPECT_TRUE(FailsWith(fit({.queries = {.lower = columns, .ends = {4, 9}}}), "must ascend"));
  EXPECT_TRUE(FailsWith(fit({.queries = {.lower = columns, .weights = {1}}}), "needs a weight"));
  EXPECT_TRUE(
      FailsWith(fit({.queries = {.lower = columns, .ends = {10}, .weights = {NAN}}}), "finite"));
}

}  // namespace
}  // namespace lakecurve::test
