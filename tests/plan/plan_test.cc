#include "lakecurve/plan/plan.h"

#include <algorithm>
#include <set>

#include "base/random.h"
#include "gmock/gmock.h"
#include "support/testing.h"

namespace lakecurve::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::SizeIs;
using ::testing::UnorderedElementsAre;

using Groups = std::vector<std::vector<size_t>>;

constexpr int64_t kTarget = 100;

// A row takes one byte. A file of a run is clustered under the keys "k".
DataFile File(int64_t size, const std::string& run = "", const std::string& partition = "") {
  return {size, size, 0, partition, run, run.empty() ? "" : "k"};
}

std::vector<DataFile> RunOf(size_t file_count, const std::string& run) {
  return std::vector(file_count, File(kTarget, run));
}

std::vector<DataFile> operator+(std::vector<DataFile> a, const std::vector<DataFile>& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

PlanOptions Options(PlanMode mode = PlanMode::kIncremental) {
  return {.mode = mode, .clustering = "k", .target_file_bytes = kTarget};
}

Groups GroupsOf(const TableFiles& table, const PlanOptions& options = Options()) {
  Groups groups;
  for (const RewriteGroup& group : Must(PlanRewrites(table, options)).groups) {
    groups.push_back(group.files);
  }
  return groups;
}

TEST(BinPack, JoinsSmallFilesWithinEachPartition) {
  const TableFiles table = {{File(10, "", "a"), File(10, "", "b"), File(100, "", "a"),
                             File(20, "", "a"), File(30, "", "b"), File(5, "", "c")}};
  EXPECT_EQ(GroupsOf(table, Options(PlanMode::kBinPack)), (Groups{{0, 3}, {1, 4}}));
}

TEST(BinPack, LeavesFilesThatWouldNotBecomeFewer) {
  EXPECT_THAT(GroupsOf({{File(70), File(70)}}, Options(PlanMode::kBinPack)), IsEmpty());
}

TEST(Full, CutsEvenCubesWithinTheLimit) {
  PlanOptions options = Options(PlanMode::kFull);
  options.max_group_bytes = 9 * kTarget;
  EXPECT_THAT(GroupsOf({RunOf(10, "")}, options), ElementsAre(SizeIs(5), SizeIs(5)));
}

TEST(Full, MergesRunsButDoesNotRepeatOne) {
  EXPECT_THAT(GroupsOf({RunOf(50, "1") + RunOf(1, "2")}, Options(PlanMode::kFull)),
              ElementsAre(SizeIs(51)));
  EXPECT_THAT(GroupsOf({RunOf(50, "1")}, Options(PlanMode::kFull)), IsEmpty());
}

// Applies each plan. Returns how many there were before an empty one, or `limit`.
int PlansUntilSettled(std::vector<DataFile> files, const PlanOptions& options, int limit) {
  int runs = 100;
  for (int plans = 0; plans < limit; ++plans) {
    const Groups groups = GroupsOf({files}, options);
    if (groups.empty()) return plans;
    for (const std::vector<size_t>& group : groups) {
      const std::string run = std::to_string(runs++);
      for (const size_t file : group) files[file] = File(kTarget, run);
    }
    std::ranges::stable_sort(files, {}, [](const DataFile& file) {
      return file.run.empty() ? 1 << 30 : stoi(file.run);
    });
  }
  return limit;
}

TEST(Full, SettlesUnderAnyBudget) {
  internal::Random random(1);
  for (int round = 0; round < 500; ++round) {
    std::vector<DataFile> files = RunOf(random.Below(20), "");
    for (uint64_t run = 1 + random.Below(4); run > 0; --run) {
      files = RunOf(1 + random.Below(80), std::to_string(run)) + files;
    }
    PlanOptions options = Options(PlanMode::kFull);
    options.budget_bytes = kTarget * static_cast<int64_t>(1 + random.Below(100));
    ASSERT_LT(PlansUntilSettled(files, options, 50), 50) << round;
  }
}

TEST(Incremental, OneNewRowDoesNotRewriteTheTable) {
  EXPECT_THAT(GroupsOf({RunOf(8, "1")}), IsEmpty());
  EXPECT_EQ(GroupsOf({RunOf(8, "1") + std::vector{File(1)}}), (Groups{{8}}));
}

TEST(Incremental, AbsorbsRunsUpToTheTierRatio) {
  const auto files = [](size_t oldest) {
    return RunOf(oldest, "1") + RunOf(4, "2") + RunOf(1, "");
  };
  EXPECT_THAT(GroupsOf({files(21)}), ElementsAre(ElementsAre(21, 22, 23, 24, 25)));
  EXPECT_THAT(GroupsOf({files(20)}), ElementsAre(SizeIs(25)));
}

TEST(Incremental, MergesWellSizedRunsOnlyIfTheyOverlap) {
  const auto groups = [](const std::vector<int>& min, const std::vector<int>& max) {
    TableFiles table = {RunOf(1, "1") + RunOf(1, "2"), Statistics({kTarget, kTarget})};
    EXPECT_OK(table.key_statistics.AddColumn({"x", Type::kInt32},
                                             {ColumnView::Of(min), ColumnView::Of(max)}));
    return GroupsOf(table);
  };
  EXPECT_EQ(groups({0, 0}, {99, 99}), (Groups{{0, 1}}));
  EXPECT_THAT(groups({0, 50}, {49, 99}), IsEmpty());
}

TEST(Incremental, LeavesRunsUnderOtherKeysUntilFull) {
  const TableFiles table = {RunOf(2, "1") + RunOf(2, "")};
  PlanOptions options = Options();
  options.clustering = "other";
  EXPECT_EQ(GroupsOf(table, options), (Groups{{2, 3}}));
  options.mode = PlanMode::kFull;
  EXPECT_EQ(GroupsOf(table, options), (Groups{{0, 1, 2, 3}}));
}

TEST(Incremental, KnowsItsRunsByTheKeySpec) {
  PlanOptions options = {.target_file_bytes = kTarget, .key = {.columns = {{"x"}, {"y"}}}};
  TableFiles table = {RunOf(2, "1") + RunOf(2, "")};
  const Plan plan = Must(PlanRewrites(table, options));
  EXPECT_EQ(plan.clustering, Must(ClusteringId(options.key)));
  EXPECT_EQ(GroupsOf(table, options), (Groups{{2, 3}}));

  options.clustering = "k";
  EXPECT_EQ(Must(PlanRewrites(table, options)).clustering, "k");
  EXPECT_EQ(GroupsOf(table, options), (Groups{{0, 1, 2, 3}}));

  options.clustering = "";
  table.files[0].clustering = table.files[1].clustering = plan.clustering;
  EXPECT_EQ(GroupsOf(table, options), (Groups{{0, 1, 2, 3}}));
  options.key.order = Order::kZOrder;
  EXPECT_EQ(GroupsOf(table, options), (Groups{{2, 3}}));
  options.mode = PlanMode::kBinPack;
  EXPECT_EQ(Must(PlanRewrites(table, options)).clustering, "");
}

TEST(FileCount, BringsTheLiveBytesNearestToTheTarget) {
  const auto count = [](const DataFile& file) {
    return Must(PlanRewrites({{file}}, Options())).groups.at(0).file_count;
  };
  EXPECT_EQ(count(File(1)), 1);
  EXPECT_EQ(count(File(130)), 1);
  EXPECT_EQ(count(File(140)), 2);  // 70 is nearer to 100 than 140 is.
  EXPECT_EQ(count(File(1020)), 10);
  EXPECT_EQ(count({.size_bytes = 1000, .row_count = 50, .deleted_row_count = 35}), 3);
  EXPECT_EQ(count({.size_bytes = 1000, .row_count = 50, .deleted_row_count = 50}), 1);
  EXPECT_EQ(count({.size_bytes = 1000, .row_count = 4}), 4);
  EXPECT_EQ(count({.size_bytes = 1000, .row_count = kUnknownCount}), 10);
  EXPECT_EQ(count(File(int64_t{1} << 59)), 1 << 24);
}

TEST(Deletes, ManyPickAFileAndPurgePicksAny) {
  TableFiles table = {RunOf(40, "1")};
  table.files[3].deleted_row_count = 11;
  table.files[7].deleted_row_count = 1;
  for (const PlanMode mode : {PlanMode::kIncremental, PlanMode::kBinPack}) {
    PlanOptions options = Options(mode);
    EXPECT_EQ(GroupsOf(table, options), (Groups{{3}}));
    options.purge = true;
    EXPECT_EQ(GroupsOf(table, options), (Groups{{3, 7}}));
    EXPECT_EQ(Must(PlanRewrites(table, options)).groups[0].live_row_count, 188);
  }
}

TEST(PartitionFilter, PicksPartitionsExactlyOrFails) {
  const int years[] = {2023, 2024, 2025};
  const TableFiles table = {.files = {File(1, "", "a"), File(1, "", "b"), File(1, "", "c")},
                            .partition_fields = {{"year", Type::kInt32}},
                            .partition_values = {ColumnView::Of(years)}};
  PlanOptions options = Options();
  options.partition_filter = Must(Predicate::Parse("year <> 2024"));
  EXPECT_THAT(GroupsOf(table, options), UnorderedElementsAre(ElementsAre(0), ElementsAre(2)));
  options.partition_filter = Must(Predicate::Parse("price > 1"));
  EXPECT_TRUE(FailsWith(PlanRewrites(table, options), "price"));
}

// Replaces each group with a run of files of the target size.
void CarryOut(const Plan& plan, int& run_count, std::vector<DataFile>& files) {
  for (const RewriteGroup& group : plan.groups) {
    const std::string run = "run" + std::to_string(++run_count);
    const std::string partition = files[group.files[0]].partition;
    const int64_t count = group.file_count;
    for (int64_t i = 0; i < count; ++i) {
      files.push_back(File((group.live_row_count + i) / count, run, partition));
    }
    for (const size_t file : group.files) files[file].size_bytes = -1;
  }
  std::erase_if(files, [](const DataFile& file) { return file.size_bytes < 0; });
}

TEST(Plans, KeepTheirLimitsAndLeaveNothingToDo) {
  internal::Random random(1);
  int run_count = 0;
  for (int round = 0; round < 500; ++round) {
    TableFiles table;
    for (uint64_t n = random.Below(40); n > 0; --n) {
      const std::string partition(1, static_cast<char>('a' + random.Below(3)));
      const std::string run =
          random.Below(2) == 0 ? "" : partition + std::to_string(random.Below(3));
      DataFile& file = table.files.emplace_back(File(2 + random.Below(150), run, partition));
      if (random.Below(8) == 0) file.deleted_row_count = file.row_count / 2;
    }
    PlanOptions options = Options();
    options.max_group_bytes = 200 + random.Below(2000);
    options.budget_bytes = random.Below(2) * (200 + random.Below(1000));

    const Plan plan = Must(PlanRewrites(table, options));
    std::set<size_t> picked;
    int64_t total_bytes = 0;
    for (const RewriteGroup& group : plan.groups) {
      int64_t bytes = 0;
      for (const size_t file : group.files) {
        ASSERT_TRUE(picked.insert(file).second);
        ASSERT_EQ(table.files[file].partition, table.files[group.files[0]].partition);
        bytes += table.files[file].size_bytes;
      }
      ASSERT_EQ(group.size_bytes, bytes);
      ASSERT_LE(bytes, options.max_group_bytes);
      total_bytes += bytes;
    }
    if (options.budget_bytes > 0) {
      ASSERT_LE(total_bytes, options.budget_bytes);
      ASSERT_TRUE(total_bytes > 0 || plan.deferred_bytes == 0 ||
                  std::ranges::count(table.files, "", &DataFile::run) == 0)
          << round;
      continue;
    }
    // Applying deletes shrinks runs, which can make room for more merges.
    const bool has_deletes = std::ranges::any_of(table.files, &DataFile::deleted_row_count);
    CarryOut(plan, run_count, table.files);
    ASSERT_EQ(std::ranges::count(table.files, "", &DataFile::run), 0) << round;
    ASSERT_TRUE(has_deletes || GroupsOf(table, options).empty()) << round;
  }
}

TEST(Plans, RefuseImpossibleInput) {
  EXPECT_TRUE(FailsWith(PlanRewrites({}, {.target_file_bytes = 0}), "must be positive"));
  EXPECT_TRUE(FailsWith(PlanRewrites({}, {.tier_ratio = 0.5}), "tier_ratio"));
  EXPECT_TRUE(FailsWith(PlanRewrites({}, {.key = {.columns = {{"x"}, {"x"}}}}), "twice"));
  EXPECT_TRUE(FailsWith(PlanRewrites({{File(-1)}}), "file 0"));
  EXPECT_TRUE(FailsWith(PlanRewrites({{File(INT64_MAX), File(INT64_MAX)}}), "file 0"));
}

}  // namespace
}  // namespace lakecurve::test
