#include "lakecurve/key/key.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "base/cpu.h"
#include "gmock/gmock.h"
#include "key/every_order.h"
#include "lakecurve/curve/curve.h"
#include "support/columns.h"
#include "support/testing.h"

namespace lakecurve {
namespace {

using test::FailsWith;
using test::Must;
using testing::ElementsAre;
using Views = std::vector<ColumnView>;
using Keys = std::vector<uint64_t>;

absl::StatusOr<Keys> Compute(const Key& key, const Views& batch) {
  Scratch scratch;
  Keys keys(batch[0].size());
  absl::Status status = key.Compute(batch, scratch, keys);
  if (!status.ok()) return status;
  return keys;
}

Keys FitAndCompute(const KeySpec& spec, const Views& batch) {
  return Must(Compute(Must(Key::Fit(spec, batch)), batch));
}

std::vector<int64_t> Range(int64_t first, size_t count) {
  std::vector<int64_t> values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

// With one column, Z-order leaves the coordinate as it is.
KeySpec OneAxis(Scale scale, int bits) {
  return {.columns = {{"a"}}, .order = Order::kZOrder, .scale = scale, .bits = bits};
}

TEST(RankScale, SpreadsFewValuesByMidRank) {
  const int32_t values[] = {7, 7, 7, 7, 8, 8, 1'000'000, 1'000'000};
  EXPECT_THAT(FitAndCompute(OneAxis(Scale::kRank, 8), {ColumnView::Of(values)}),
              ElementsAre(64, 64, 64, 64, 160, 160, 224, 224));
}

TEST(RangeScale, SpreadsLinearlyAndClamps) {
  const double sample[] = {-1, 3, INFINITY, NAN};
  const double values[] = {-INFINITY, -1, 0, 1, 3, 1e300, NAN};
  const Key key = Must(Key::Fit(OneAxis(Scale::kRange, 8), Views{ColumnView::Of(sample)}));
  EXPECT_THAT(Must(Compute(key, {ColumnView::Of(values)})),
              ElementsAre(0, 0, 64, 128, 255, 255, 255));
}

// Up to 32 bits it takes a vector path, and beyond them the plain formula.
TEST(RangeScale, NarrowCoordinatesAreTheTopsOfWideOnes) {
  internal::Random random(1);
  std::vector<uint64_t> words(600);
  for (uint64_t& word : words) word = random.Next() >> random.Below(64);
  std::vector<Column> columns;
  for (const Type type : test::EveryType()) columns.push_back(test::Draw(type, 60, random).column);
  for (const Type type : {Type::kUint64, Type::kInt64, Type::kFloat64, Type::kFloat32}) {
    columns.push_back(Column::CopyOf(ColumnView::Fixed(type, words.data(), words.size())));
  }
  for (const ColumnView& column : ViewsOf(columns)) {
    const Views sample = {column.Slice(0, 5)};
    Keys expected = Must(Compute(Must(Key::Fit(OneAxis(Scale::kRange, 64), sample)), {column}));
    for (uint64_t& key : expected) key = std::max<uint64_t>(key >> 32, key > 0 ? 1 : 0);
    for (const internal::CpuTarget target : internal::SupportedCpuTargets()) {
      const internal::ScopedCpuTarget scope(target);
      EXPECT_EQ(Must(Compute(Must(Key::Fit(OneAxis(Scale::kRange, 32), sample)), {column})),
                expected)
          << column.type().ToString();
    }
  }
}

TEST(Scales, NeverReverseTwoValues) {
  internal::Random random(1);
  for (const Type type : test::EveryType()) {
    const Column ladder = test::Ladder(type);
    for (const size_t sample_rows : {0, 1, 3, 200}) {
      const Column sample = test::Draw(type, sample_rows, random).column;
      for (const KeySpec& spec : {OneAxis(Scale::kRank, 5), OneAxis(Scale::kRank, 32),
                                  OneAxis(Scale::kRange, 5), OneAxis(Scale::kRange, 64)}) {
        const Key key = Must(Key::Fit(spec, Views{sample.view()}));
        EXPECT_TRUE(std::ranges::is_sorted(Must(Compute(key, {ladder.view()}))))
            << type.ToString() << " by " << ScaleName(spec.scale) << ", " << sample_rows << " rows";
      }
    }
  }
}

TEST(RawScale, GivesTheCurvesOwnKeysAndNeverWraps) {
  const KeySpec spec{.columns = {{"x", Type::kInt64}, {"y", Type::kInt64}}, .scale = Scale::kRaw};
  const Key key = Must(Key::Fit(spec, {}));
  const auto key_of = [&](std::optional<__int128> y) {
    const int64_t x[] = {5};
    return Compute(key, {ColumnView::Of(x), test::IntegerColumn(Type::kInt64, {y}).view()});
  };
  EXPECT_THAT(Must(key_of(UINT32_MAX)), ElementsAre(Hilbert2D(5, UINT32_MAX, 32)));
  EXPECT_TRUE(FailsWith(key_of(int64_t{1} << 32),
                        "column 'y': the raw value 4294967296 does not fit in 32 bits"));
  EXPECT_TRUE(FailsWith(key_of(-1), "-1 does not fit"));
  EXPECT_TRUE(FailsWith(key_of(std::nullopt), "NULL"));
}

TEST(Key, KeepsOrderAndReportsDriftPastItsBoundaries) {
  const std::vector<int64_t> fitted = Range(0, 100);
  const std::vector<int64_t> all = Range(0, 200);
  for (const Order order : {Order::kHilbert, Order::kLinear}) {
    const Key key = Must(Key::Fit({{{"a"}}, order}, Views{ColumnView::Of(fitted)}));
    EXPECT_TRUE(std::ranges::is_sorted(Must(Compute(key, {ColumnView::Of(all)}))));
    uint64_t outside[] = {0};
    ASSERT_OK(key.CountOutOfRange(Views{ColumnView::Of(fitted)}, outside));
    EXPECT_EQ(outside[0], 0);
    ASSERT_OK(key.CountOutOfRange(Views{ColumnView::Of(all)}, outside));
    EXPECT_EQ(outside[0], 100);
  }
}

TEST(Key, LinearOrderNeverContradictsTheValues) {
  internal::Random random(2);
  const test::DrawnColumn a = test::Draw(Type::kString, 300, random);
  const test::DrawnColumn b = test::Draw(Type::kFloat32, 300, random);
  for (const uint32_t max_boundaries : {2, 100}) {
    const Keys keys = FitAndCompute(
        {.columns = {{"a"}, {"b"}}, .order = Order::kLinear, .max_boundaries = max_boundaries},
        {a.column.view(), b.column.view()});
    for (size_t i = 0; i < keys.size(); ++i) {
      for (size_t j = 0; j < keys.size(); ++j) {
        if (std::tie(a.rungs[i], b.rungs[i]) >= std::tie(a.rungs[j], b.rungs[j])) continue;
        ASSERT_TRUE(max_boundaries == 100 ? keys[i] < keys[j] : keys[i] <= keys[j]);
      }
    }
  }
}

TEST(Key, AWeightCutsItsColumnMoreFinely) {
  std::vector<int32_t> a;
  std::vector<int32_t> b;
  for (int cell = 0; cell < 256; ++cell) {
    a.push_back(cell / 16);
    b.push_back(cell % 16);
  }
  for (const Order order : {Order::kHilbert, Order::kZOrder}) {
    const Keys keys = FitAndCompute({Must(ParseKeyColumns("a:4,b")), order},
                                    {ColumnView::Of(a), ColumnView::Of(b)});
    Keys sorted = keys;
    std::ranges::sort(sorted);
    std::set<size_t> files_with_a;
    std::set<size_t> files_with_b;
    for (size_t row = 0; row < keys.size(); ++row) {
      const size_t file = (std::ranges::lower_bound(sorted, keys[row]) - sorted.begin()) / 16;
      if (a[row] == 5) files_with_a.insert(file);
      if (b[row] == 5) files_with_b.insert(file);
    }
    EXPECT_EQ(files_with_a.size(), 2);
    EXPECT_EQ(files_with_b.size(), 8);
  }
}

TEST(Key, TakesEmptyConstantAndAllNullColumns) {
  const int32_t constant[] = {4, 4, 4};
  const KeySpec spec{.columns = {{"a"}, {"b"}}};
  const Views batch = {ColumnView::Of(constant), ColumnView::Nulls(Type::kString, 3)};
  const Keys keys = FitAndCompute(spec, batch);
  EXPECT_THAT(keys, testing::Each(keys[0]));
  EXPECT_THAT(FitAndCompute(spec, {batch[0].Slice(0, 0), batch[1].Slice(0, 0)}), ElementsAre());
}

TEST(Key, GivesTheSameKeysAsWordsAndAsBigEndianBytes) {
  const std::vector<Column> table = test::MixedTable(600);
  for (const auto& [name, spec] : test::EverySpec()) {
    const Views batch = test::KeyColumns(spec, table);
    const Key key = Must(Key::Fit(spec, batch));
    if (key.key_bits() > 64) {
      EXPECT_TRUE(FailsWith(Compute(key, batch), "use ComputeBytes"));
      continue;
    }
    std::string bytes;
    for (const uint64_t word : Must(Compute(key, batch))) {
      for (size_t byte = key.key_bytes(); byte-- > 0;) bytes += static_cast<char>(word >> 8 * byte);
    }
    EXPECT_TRUE(test::KeyBytes(key, batch) == bytes) << name;
  }
}

TEST(Key, NamesWhatIsWrong) {
  const int32_t numbers[] = {1, 2};
  const Views one = {ColumnView::Of(numbers)};
  const Views text = {ColumnView::Nulls(Type::kString, 2)};
  EXPECT_TRUE(FailsWith(Key::Fit({}, one), "1 to 16 columns"));
  EXPECT_TRUE(FailsWith(Key::Fit({{{"a"}, {"a"}}}, {}), "twice"));
  EXPECT_TRUE(FailsWith(Key::Fit({{{"a"}, {"b"}}}, one), "the batch has 1"));
  EXPECT_TRUE(FailsWith(Key::Fit({{{"a"}, {"b"}}}, Views{one[0], one[0].Slice(0, 1)}), "length"));
  EXPECT_TRUE(FailsWith(Key::Fit(OneAxis(Scale::kRank, 33), one), "at most 32 bits"));
  EXPECT_TRUE(FailsWith(Key::Fit(OneAxis(Scale::kRaw, 8), text), "not string"));
  EXPECT_TRUE(FailsWith(Compute(Must(Key::Fit({{{"a"}}}, one)), text),
                        "column 'a': the key is for type int32, but the data is string"));
}

TEST(KeySpec, ParsesListsOfColumns) {
  EXPECT_EQ(FormatKeyColumns(Must(ParseKeyColumns(R"( a b , c:0.5,s.x:1, "p,q:r" )"))),
            R"(a b,c:0.5,s.x,"p,q:r")");
  EXPECT_TRUE(FailsWith(ParseKeyColumns("a,,b"), "empty name"));
  EXPECT_TRUE(FailsWith(ParseKeyColumns("a:b"), "a number must follow"));
  EXPECT_TRUE(FailsWith(ParseKeyColumns("a:0"), "weight"));
  EXPECT_TRUE(FailsWith(ParseKeyColumns("a:nan"), "weight"));
  EXPECT_EQ(Must(ParseOrder("Iceberg-ZOrder-1.11")), Order::kIcebergZOrder111);
  EXPECT_TRUE(FailsWith(ParseOrder("peano"), "choose from hilbert, zorder"));
}

}  // namespace
}  // namespace lakecurve
