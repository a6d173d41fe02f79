#include <algorithm>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "lakecurve/rank/boundaries.h"
#include "lakecurve/rank/sample.h"
#include "support/columns.h"
#include "support/testing.h"

namespace lakecurve {
namespace {

using internal::Random;
using test::FailsWith;
using test::Must;
using test::Texts;
using testing::ElementsAre;

std::vector<uint32_t> Indexes(const Boundaries& boundaries, const ColumnView& values) {
  std::vector<uint32_t> indexes(values.size());
  EXPECT_OK(boundaries.IndexBatch(values, indexes));
  return indexes;
}

std::vector<int64_t> Iota(size_t count) {
  std::vector<int64_t> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

TEST(Boundaries, GiveEachOfFewValuesItsOwnIndex) {
  for (const Type type : test::EveryType()) {
    const Column ladder = test::Ladder(type);
    std::vector<uint32_t> rungs(ladder.size());
    std::iota(rungs.begin(), rungs.end(), 0);
    EXPECT_EQ(Indexes(Must(Boundaries::FromSample(ladder.view(), 100)), ladder.view()), rungs)
        << type.ToString();
  }
}

TEST(Boundaries, KeepTheOrderOfValuesThatTheSampleLacked) {
  Random random(3);
  for (const Type type : test::EveryType()) {
    for (const size_t sample_rows : {0, 1, 5, 600}) {
      const Column sample = test::Draw(type, sample_rows, random).column;
      const Boundaries boundaries = Must(Boundaries::FromSample(sample.view(), 3));
      const std::vector<uint32_t> indexes = Indexes(boundaries, test::Ladder(type).view());
      EXPECT_TRUE(std::ranges::is_sorted(indexes)) << type.ToString();
      EXPECT_EQ(std::ranges::count(indexes, 0), 1) << type.ToString();
      EXPECT_LE(indexes.back(), boundaries.max_index());
      EXPECT_LE(boundaries.max_index(), 4);
    }
  }
}

TEST(Boundaries, CutSkewedValuesEvenly) {
  std::vector<int64_t> values = Iota(1000);
  for (int64_t& value : values) value = value * value * value;
  values.back() = INT64_MAX;
  const ColumnView column = ColumnView::Of(values);
  const std::vector<uint32_t> indexes = Indexes(Must(Boundaries::FromSample(column, 9)), column);
  for (size_t i = 0; i < values.size(); ++i) ASSERT_EQ(indexes[i], 1 + i / 100);
}

TEST(Boundaries, RankALargeSampleOfAnyDigits) {
  Random random(6);
  for (const int shift : {0, 13, 52}) {
    std::vector<uint32_t> ranks(3000);
    std::iota(ranks.begin(), ranks.end(), 1);
    random.Shuffle(ranks);
    std::vector<uint64_t> values(ranks.begin(), ranks.end());
    for (uint64_t& value : values) value = value << shift | random.Below(uint64_t{1} << shift);
    const ColumnView column = ColumnView::Of(values);
    EXPECT_EQ(Indexes(Must(Boundaries::FromSample(column, 3000)), column), ranks) << shift;
  }
}

TEST(Boundaries, ThinningIsNotFooledByPeriodicData) {
  std::vector<int64_t> values = Iota(1 << 19);
  for (int64_t& value : values) value %= 4;
  const ColumnView column = ColumnView::Of(values);
  EXPECT_THAT(Indexes(Must(Boundaries::FromSample(column, 9)), column.Slice(0, 4)),
              ElementsAre(1, 2, 3, 4));
}

TEST(Boundaries, RankDictionariesByValue) {
  Random random(4);
  const Column entries = test::Draw(Type::kString, 30, random).column;
  const ColumnView entries_view = entries.view();
  const Boundaries boundaries = Must(Boundaries::FromSample(entries_view, 100));
  for (const size_t row_count : {10, 2000}) {  // Searched by row, and by entry.
    std::vector<uint16_t> codes(row_count);
    for (uint16_t& code : codes) code = random.Below(32);
    const ColumnView column = ColumnView::Dictionary(ColumnView::Of(codes), &entries_view);
    EXPECT_EQ(Indexes(boundaries, column), Indexes(boundaries, Column::CopyOf(column).view()));
  }
}

TEST(Boundaries, RefuseBadInput) {
  const int32_t values[] = {1, 2};
  const ColumnView column = ColumnView::Of(values);
  EXPECT_TRUE(FailsWith(Boundaries::FromSample(column, 0), "max_boundaries"));
  const Boundaries boundaries = Must(Boundaries::FromSample(column, 1));
  uint32_t index[1];
  EXPECT_TRUE(FailsWith(boundaries.IndexBatch(column, index), "room for 1"));
  EXPECT_TRUE(
      FailsWith(boundaries.IndexBatch(ColumnView::Nulls(Type::kString, 1), index), "string"));
}

Sample SampleOf(const std::vector<int64_t>& values, size_t begin, size_t end, size_t batch_rows,
                uint64_t seed = 0) {
  Sample sample({.max_rows = 500, .seed = seed});
  for (; begin < end; begin += batch_rows) {
    const ColumnView rows = ColumnView::Of(values).Slice(begin, std::min(batch_rows, end - begin));
    EXPECT_OK(sample.Add({&rows, 1}, begin));
  }
  return sample;
}

TEST(Sample, DependsOnTheSeedButNotOnBatchesOrWorkers) {
  const std::vector<int64_t> values = Iota(20'000);
  const std::string whole = SampleOf(values, 0, 20'000, 20'000).Serialize();
  EXPECT_EQ(SampleOf(values, 0, 20'000, 77).Serialize(), whole);

  Sample merged = SampleOf(values, 15'000, 20'000, 1000);
  ASSERT_OK(merged.Merge(Must(Sample::Parse(SampleOf(values, 0, 100, 30).Serialize()))));
  ASSERT_OK(merged.Merge(SampleOf(values, 0, 0, 1)));
  ASSERT_OK(merged.Merge(SampleOf(values, 100, 15'000, 5000)));
  EXPECT_EQ(merged.Serialize(), whole);
  EXPECT_EQ(merged.rows_seen(), 20'000);
  EXPECT_NE(SampleOf(values, 0, 20'000, 20'000, /*seed=*/1).Rows().row_ids, merged.Rows().row_ids);
}

TEST(Sample, IsUniformAndKeepsRowsWithTheirIds) {
  const SampledRows rows = SampleOf(Iota(20'000), 0, 20'000, 3000).Rows();
  ASSERT_EQ(rows.row_ids.size(), 500);
  EXPECT_EQ(Texts(rows.columns[0].view()), Texts(ColumnView::Of(rows.row_ids)));
  std::map<uint64_t, int> by_fifth;
  for (const uint64_t id : rows.row_ids) ++by_fifth[id / 4000];
  for (uint64_t fifth = 0; fifth < 5; ++fifth) EXPECT_NEAR(by_fifth[fifth], 100, 30);
}

TEST(Sample, LimitedInBytesIsOneOfFewerRows) {
  const std::vector<int64_t> values = Iota(20'000);
  const SampleOptions options{.max_bytes = 500 * sizeof(int64_t)};
  Sample merged(options);
  for (const size_t begin : {10'000, 0}) {
    Sample part(options);
    const ColumnView rows = ColumnView::Of(values).Slice(begin, 10'000);
    ASSERT_OK(part.Add({&rows, 1}, begin));
    ASSERT_OK(merged.Merge(part));
  }
  EXPECT_EQ(merged.Serialize(), SampleOf(values, 0, 20'000, 3000).Serialize());
}

TEST(Sample, RefusesWhatDoesNotFit) {
  const std::vector<int64_t> values = Iota(10);
  Sample sample = SampleOf(values, 0, 10, 10);
  const ColumnView text = ColumnView::Nulls(Type::kString, 1);
  EXPECT_TRUE(FailsWith(sample.Add({&text, 1}, 10), "in the batch it is string"));
  EXPECT_TRUE(FailsWith(sample.Merge(SampleOf(values, 0, 10, 10, /*seed=*/1)), "same max_rows"));
  EXPECT_TRUE(FailsWith(sample.Merge(sample), "itself"));
  EXPECT_TRUE(FailsWith(Sample({.max_rows = 0}).Add({&text, 1}, 0), "max_rows"));
  EXPECT_EQ(sample.rows_seen(), 10);
}

}  // namespace
}  // namespace lakecurve
