// Planning by the files' statistics.

#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "lakecurve/plan/plan.h"
#include "support/testing.h"

namespace lakecurve::test {
namespace {

using ::testing::IsEmpty;
using ::testing::SizeIs;

constexpr int kTarget = 1000;
constexpr int kSide = 1200;  // The keys x and y are uniform below this.

struct Box {
  int x, y, width, height;
};

class Judging : public ::testing::Test {
 protected:
  // A row takes one byte.
  void Add(Box box, int size = kTarget, const std::string& run = "", uint32_t number = 0) {
    files_.push_back({size, size, 0, partition_, run, run.empty() ? "" : "k", number});
    boxes_.push_back(box);
  }

  // Leaves out the first `lost` files.
  void AddGrid(int columns, int rows, const std::string& run = "", int lost = 0) {
    for (int i = lost; i < columns * rows; ++i) {
      Add({i % columns * kSide / columns, i / columns * kSide / rows, kSide / columns,
           kSide / rows},
          kTarget, run, i);
    }
  }

  TableFiles Table() const {
    std::vector<int64_t> row_counts;
    std::vector<int> bounds[4];
    for (size_t i = 0; i < files_.size(); ++i) {
      const auto [x, y, width, height] = boxes_[i];
      row_counts.push_back(files_[i].row_count);
      for (int b = 0; const int bound : {x, x + width - 1, y, y + height - 1}) {
        bounds[b++].push_back(bound);
      }
    }
    TableFiles table = {files_, Statistics(row_counts)};
    for (int b = 0; const char* name : {"x", "y"}) {
      EXPECT_OK(table.key_statistics.AddColumn(
          {name, Type::kInt32}, {ColumnView::Of(bounds[b]), ColumnView::Of(bounds[b + 1])}));
      b += 2;
    }
    return table;
  }

  Plan Planned() const { return Must(PlanRewrites(Table(), options_)); }

  size_t RewrittenCount() const {
    size_t count = 0;
    for (const RewriteGroup& group : Planned().groups) count += group.files.size();
    return count;
  }

  PlanOptions options_{.clustering = "k", .target_file_bytes = kTarget};
  std::string partition_;

 private:
  std::vector<DataFile> files_;
  std::vector<Box> boxes_;
};

TEST_F(Judging, AnotherToolsGridIsLeftAloneUntilFull) {
  AddGrid(6, 6);
  EXPECT_THAT(Planned().groups, IsEmpty());
  EXPECT_THAT(Planned().well_clustered, SizeIs(36));

  Add({0, 0, kSide, kSide});
  EXPECT_EQ(RewrittenCount(), 0);
  Add({0, 0, kSide, kSide}, kTarget / 10);
  EXPECT_EQ(RewrittenCount(), 2);
  options_.mode = PlanMode::kFull;
  EXPECT_EQ(RewrittenCount(), 38);
}

TEST_F(Judging, ASortByOneKeyIsNoClusteringByTwo) {
  AddGrid(40, 1);
  EXPECT_EQ(RewrittenCount(), 40);
  options_.key = {.columns = {{"x"}, {"y"}}, .order = Order::kLinear};
  EXPECT_EQ(RewrittenCount(), 0);
}

TEST_F(Judging, AGridOfTheWrongSizeIsRewritten) {
  AddGrid(6, 6);
  for (const int target : {kTarget * 4, kTarget / 4}) {
    options_.target_file_bytes = target;
    EXPECT_EQ(RewrittenCount(), 36);
  }
}

TEST_F(Judging, CopiesOfARunsFilesDoNotDrawTheRestIntoARewrite) {
  AddGrid(6, 6, "1", /*lost=*/12);
  Add({0, 0, kSide, kSide / 3}, 12 * kTarget);
  EXPECT_EQ(RewrittenCount(), 1);
}

TEST_F(Judging, CopiesThatHaveMadeThePartitionTooDeepAreMergedWithEachOther) {
  AddGrid(10, 10, "1", /*lost=*/30);
  for (int run = 2; run < 7; ++run) AddGrid(2, 2, std::to_string(run));
  Add({0, 0, kSide, kSide}, 10 * kTarget);
  EXPECT_THAT(RewrittenCount(), ::testing::AllOf(::testing::Gt(1), ::testing::Le(21)));
}

TEST_F(Judging, AsManyNewRowsDrawItIn) {
  AddGrid(6, 4, "1");
  Add({0, 0, kSide, kSide}, 12 * kTarget);
  EXPECT_EQ(RewrittenCount(), 25);
}

TEST_F(Judging, DepthsAreMeasuredInEachPartitionAndWeighedByRows) {
  for (int i = 0; i < 4; ++i) Add({0, 0, kSide, kSide});
  partition_ = "other";
  AddGrid(4, 4, "1");
  const std::vector<KeyDepth> depths = ForecastDepths(Table(), options_, Planned());
  ASSERT_THAT(depths, SizeIs(2));
  for (const KeyDepth& depth : depths) {
    EXPECT_NEAR(depth.now, 4, 0.05);
    EXPECT_NEAR(depth.planned, (4 * 2 + 16 * 4) / 20.0, 0.05);
    EXPECT_NEAR(depth.ideal, depth.planned, 0.05);
  }
}

TEST_F(Judging, RowsThatAreNotCountedAreEstimatedAndAnEmptyPartitionWeighsNothing) {
  for (const char* partition : {"a", "b", "a", "a"}) {
    partition_ = partition;
    Add({0, 0, kSide, kSide});
  }
  const auto depth = [&](int64_t rows_of_b) {
    TableFiles table = Table();
    table.files[1].row_count = rows_of_b;
    return ForecastDepths(table, options_, Must(PlanRewrites(table, options_))).at(0).now;
  };
  EXPECT_DOUBLE_EQ(depth(3 * kTarget), (3 + 1) / 2.0);
  EXPECT_NEAR(depth(kUnknownCount), (3 * 3 + 1) / 4.0, 1e-3);
  EXPECT_DOUBLE_EQ(depth(0), 3);
}

}  // namespace
}  // namespace lakecurve::test
