#include "lakecurve/layout/cuts.h"

#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "layout/tables.h"
#include "support/testing.h"

namespace lakecurve::test {
namespace {

using internal::Random;
using ::testing::AllOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Ge;
using ::testing::IsEmpty;
using ::testing::Le;

constexpr uint64_t kFirstRowId = uint64_t{3} << 40;

// A table after both passes. The edges have been through their stored form.
struct Counted {
  Edges edges;
  std::vector<uint64_t> counts;
};

Counted SampleAndCount(const Columns& columns, const KeySpec& spec, const LayoutOptions& options,
                       size_t sample_rows) {
  Sample sample({.max_rows = sample_rows});
  EXPECT_OK(sample.Add(ViewsOf(columns), kFirstRowId));
  const SampledRows rows = sample.Rows();
  const Key key = Must(FitKey(spec, ViewsOf(rows.columns), sample.rows_seen(), options));
  const Edges edges = Must(
      Edges::Parse(Must(Edges::FromSample(key, rows, sample.rows_seen(), options)).Serialize()));
  std::vector<uint64_t> counts(edges.range_count());
  Scratch scratch;
  EXPECT_OK(edges.Count(ViewsOf(columns), kFirstRowId, scratch, counts));
  return {edges, counts};
}

// The part of each row, given the order of the rows and the sizes of the parts.
std::vector<uint32_t> PartOfEachRow(std::span<const uint32_t> permutation, const Ends& sizes) {
  std::vector<uint32_t> parts(permutation.size());
  auto row = permutation.begin();
  for (uint32_t part = 0; part < sizes.size(); ++part) {
    for (uint64_t i = 0; i < sizes[part]; ++i) parts[*row++] = part;
  }
  return parts;
}

TEST(CutsTest, RangesFilesAndRowGroupsAreRunsOfTheSortedTable) {
  constexpr Order kOrders[] = {Order::kHilbert, Order::kZOrder, Order::kLinear, Order::kTiles};
  Scratch scratch;
  for (uint64_t seed = 0; seed < 160; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const size_t row_count = 1 + random.Below(2000);
    const Columns columns = AwkwardColumns(row_count, random);
    const std::vector<ColumnView> batch = ViewsOf(columns);
    KeySpec spec = SpecFor(columns, kOrders[random.Below(HasTiles() ? 4 : 3)]);
    if (seed % 3 == 0) spec.max_boundaries = 2;
    if (seed % 5 == 0) spec.bits = 32;
    const LayoutOptions options{.file_count = static_cast<uint32_t>(1 + random.Below(20)),
                                .row_groups_per_file = static_cast<uint32_t>(1 + random.Below(3)),
                                .size_tolerance = random.Below(3) * 0.1};
    const auto [edges, counts] = SampleAndCount(columns, spec, options, 1 + random.Below(500));
    const auto sorted = Must(SortRows(edges.key(), batch));

    std::vector<uint32_t> ranges(row_count);
    ASSERT_OK(edges.Locate(batch, kFirstRowId, scratch, ranges));
    ASSERT_EQ(ranges, PartOfEachRow(sorted, counts));

    const Cuts cuts = Must(Cuts::Parse(Must(Cuts::Choose(edges, counts, options)).Serialize()));
    std::vector<uint32_t> files(row_count);
    std::vector<uint32_t> groups(row_count);
    ASSERT_OK(cuts.Assign(batch, kFirstRowId, scratch, files, groups));
    EXPECT_EQ(files, PartOfEachRow(sorted, Sizes(cuts.positions().file_ends)));
    EXPECT_EQ(groups, PartOfEachRow(sorted, Sizes(cuts.positions().row_group_ends)));
    EXPECT_THAT(Sizes(cuts.positions().row_group_ends), Each(Ge(1)));
    EXPECT_EQ(cuts.positions().file_ends.size(),
              std::min<size_t>(options.file_count, counts.size()));

    EXPECT_EQ(Must(ChooseCutPositions(edges, counts, options)).file_ends.size(),
              std::min<size_t>(options.file_count, row_count));

    // Keys that are computed beforehand change nothing.
    const Key& key = edges.key();
    const bool is_wide = key.key_bits() > 64;
    std::vector<uint64_t> words(row_count);
    std::vector<uint8_t> bytes(row_count * key.key_bytes());
    ASSERT_OK(is_wide ? key.ComputeBytes(batch, scratch, bytes)
                      : key.Compute(batch, scratch, words));
    const KeySource keys = is_wide ? KeySource(bytes) : KeySource(words);
    Ends recounted(counts.size());
    ASSERT_OK(edges.Count(batch, kFirstRowId, keys, recounted));
    EXPECT_EQ(recounted, counts);
    std::vector<uint32_t> reassigned(row_count);
    ASSERT_OK(cuts.Assign(batch, kFirstRowId, keys, reassigned));
    EXPECT_EQ(reassigned, files);
  }
}

TEST(CutsTest, ListedIdsPlaceEqualRowsInAnyOrder) {
  const Columns columns = UniformColumns(20'000, {1, 1});
  const LayoutOptions options{.file_count = 10};
  const auto [edges, counts] = SampleAndCount(columns, SpecFor(columns), options, 2000);
  const Cuts cuts = Must(Cuts::Choose(edges, counts, options));
  EXPECT_THAT(Sizes(cuts.positions().file_ends), Each(AllOf(Ge(1800), Le(2200))));

  Scratch scratch;
  Ends row_ids(20'000);
  std::iota(row_ids.rbegin(), row_ids.rend(), kFirstRowId);
  std::vector<uint32_t> forwards(20'000);
  std::vector<uint32_t> backwards(20'000);
  ASSERT_OK(cuts.Assign(ViewsOf(columns), kFirstRowId, scratch, forwards));
  ASSERT_OK(cuts.Assign(ViewsOf(columns), row_ids, scratch, backwards));
  EXPECT_TRUE(std::equal(forwards.begin(), forwards.end(), backwards.rbegin()));
  ASSERT_OK(edges.Locate(ViewsOf(columns), kFirstRowId, scratch, forwards));
  ASSERT_OK(edges.Locate(ViewsOf(columns), row_ids, scratch, backwards));
  EXPECT_TRUE(std::equal(forwards.begin(), forwards.end(), backwards.rbegin()));
}

TEST(CutsTest, ASampleAndCountsCutNearlyAsWellAsTheWholeTable) {
  const Columns columns = UniformColumns(400'000, {250, 250, 1000});
  const LayoutOptions options{.file_count = 30};
  for (const Order order : {Order::kHilbert, Order::kTiles}) {
    if (order == Order::kTiles && !HasTiles()) continue;
    const KeySpec spec = SpecFor(columns, order);
    const double in_memory =
        MeanFilesOpened(columns, Must(LayOut(spec, ViewsOf(columns), options)));
    const auto [edges, counts] =
        SampleAndCount(columns, spec, options, order == Order::kTiles ? 90'000 : 12'000);
    const auto sorted = Must(SortRows(edges.key(), ViewsOf(columns)));
    for (const Ends& ends : {Must(ChooseCutPositions(edges, counts, options)).file_ends,
                             Must(Cuts::Choose(edges, counts, options)).positions().file_ends}) {
      EXPECT_THAT(Sizes(ends), Each(AllOf(Ge(12'000), Le(14'666)))) << OrderName(order);
      EXPECT_LT(MeanPartsOpened(columns, sorted, ends), 1.03 * in_memory) << OrderName(order);
    }
  }
}

TEST(CutsTest, PositionsCanBeExactlyEqualOrEvenInBytes) {
  const Columns columns = UniformColumns(30'000, {1000, 1000});
  const LayoutOptions options{.file_count = 3, .size_tolerance = 0};
  const auto [edges, counts] = SampleAndCount(columns, SpecFor(columns), options, 500);
  EXPECT_THAT(Must(ChooseCutPositions(edges, counts, options)).file_ends,
              ElementsAre(10'000, 20'000, 30'000));

  // The first half of the rows hold two thirds of the bytes.
  std::vector<uint64_t> bytes;
  for (uint64_t before = 0; const uint64_t count : counts) {
    const uint64_t wide = std::min(count, 15'000 - std::min<uint64_t>(before, 15'000));
    bytes.push_back(50 * (count + wide));
    before += count;
  }
  EXPECT_THAT(Must(ChooseCutPositions(edges, counts, options, bytes)).file_ends,
              ElementsAre(7500, AllOf(Ge(14'900), Le(15'100)), 30'000));
}

TEST(CutsTest, AnEmptyTableHasNoFiles) {
  const Key key = Must(Key::Fit({.columns = {{"a", Type::kInt64}}}, {}));
  const Edges edges = Must(Edges::FromSample(key, Sample().Rows(), 0, {.file_count = 5}));
  ASSERT_EQ(edges.range_count(), 1);
  const Cuts cuts = Must(Cuts::Choose(edges, Ends{0}, {.file_count = 5}));
  EXPECT_THAT(Must(Cuts::Parse(cuts.Serialize())).positions().file_ends, IsEmpty());
}

TEST(CutsTest, RefusesSpansOfTheWrongLength) {
  const Columns columns = UniformColumns(100, {50});
  const auto [edges, counts] = SampleAndCount(columns, SpecFor(columns), {}, 10);
  const std::vector<ColumnView> batch = ViewsOf(columns);
  Scratch scratch;
  std::vector<uint32_t> ranges(100);
  Ends three(3);
  EXPECT_TRUE(FailsWith(edges.Locate(batch, 0, scratch, {ranges.data(), 3}), "room for 3"));
  EXPECT_TRUE(FailsWith(edges.Locate(batch, three, scratch, ranges), "3 row ids for 100 rows"));
  EXPECT_TRUE(FailsWith(edges.Count(batch, 0, scratch, three), "3 counts for 10 ranges"));
  EXPECT_TRUE(FailsWith(Cuts::Choose(edges, three, {}), "3 counts for 10 ranges"));
  EXPECT_TRUE(FailsWith(Cuts::Choose(edges, Ends(10, UINT64_MAX), {}), "add up to more"));
}

TEST(CutsTest, RefusesGivenKeysThatDoNotFit) {
  const Columns columns = UniformColumns(100, {50, 50, 50});
  const std::vector<ColumnView> batch = ViewsOf(columns);
  KeySpec spec = SpecFor(columns);
  const Edges narrow = SampleAndCount(columns, spec, {}, 10).edges;
  spec.bits = 32;
  const Edges wide = SampleAndCount(columns, spec, {}, 10).edges;
  std::vector<uint32_t> ranges(100);
  EXPECT_TRUE(FailsWith(narrow.Locate(batch, 0, Ends(99), ranges), "99 keys for 100 rows"));
  EXPECT_TRUE(FailsWith(wide.Locate(batch, 0, Ends(100), ranges), "output of ComputeBytes"));
  const std::vector<uint8_t> bytes(800);
  EXPECT_TRUE(FailsWith(narrow.Locate(batch, 0, bytes, ranges), "output of Compute"));
  EXPECT_TRUE(FailsWith(wide.Locate(batch, 0, bytes, ranges), "800 bytes for 100 keys of 12"));
  const std::vector strings(3, ColumnView::Nulls(Type::kString, 100));
  EXPECT_TRUE(FailsWith(narrow.Locate(strings, 0, Ends(100), ranges), "the data is string"));
}

TEST(CutsTest, DamagedBytesFailOrStayInRange) {
  Random random(1);
  const Columns columns = {UniformColumns(300, {3})[0], AwkwardColumn(300, random)};
  const LayoutOptions options{.file_count = 5, .row_groups_per_file = 2};
  const auto [edges, counts] = SampleAndCount(columns, SpecFor(columns), options, 30);
  const std::string stored_cuts = Must(Cuts::Choose(edges, counts, options)).Serialize();
  EXPECT_FALSE(Edges::Parse(stored_cuts).ok());

  Scratch scratch;
  std::vector<uint32_t> parts(300);
  for (int round = 0; round < 2000; ++round) {
    if (const auto parsed = Edges::Parse(Damaged(edges.Serialize(), random)); parsed.ok()) {
      Ends recounted(parsed->range_count());
      ASSERT_OK(parsed->Count(ViewsOf(columns), 0, scratch, recounted));
      ASSERT_EQ(Must(Cuts::Choose(*parsed, recounted, options)).positions().file_ends.back(), 300);
    }
    if (const auto parsed = Cuts::Parse(Damaged(stored_cuts, random)); parsed.ok()) {
      ASSERT_OK(parsed->Assign(ViewsOf(columns), 0, scratch, parts));
      ASSERT_LT(std::ranges::max(parts), parsed->positions().file_ends.size());
    }
  }
}

}  // namespace
}  // namespace lakecurve::test
