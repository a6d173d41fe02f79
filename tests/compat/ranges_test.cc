#include "lakecurve/curve/ranges.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <vector>

#include "base/random.h"
#include "compat/keys.h"
#include "lakecurve/key/key.h"
#include "support/testing.h"

namespace lakecurve {
namespace {

using test::FailsWith;
using test::Must;
using Intervals = std::vector<Interval>;

constexpr Curve kCurves[] = {Curve::kHilbert, Curve::kZOrder};

bool InBox(Curve curve, const Intervals& box, int bits, uint64_t key) {
  std::vector<uint64_t> point(box.size());
  EXPECT_OK(DecodePoint(curve, key, bits, point));
  return std::ranges::equal(point, box, [](uint64_t coordinate, const Interval& side) {
    return side.first <= coordinate && coordinate <= side.last;
  });
}

Intervals RunsByScan(Curve curve, const Intervals& box, int bits) {
  Intervals runs;
  for (uint64_t key = 0; key >> (box.size() * bits) == 0; ++key) {
    if (!InBox(curve, box, bits, key)) continue;
    if (runs.empty() || runs.back().last + 1 != key) runs.push_back({key, key});
    runs.back().last = key;
  }
  return runs;
}

Intervals RandomBox(internal::Random& random, size_t columns, int bits) {
  Intervals box(columns);
  for (Interval& side : box) {
    side = {random.Next() >> (64 - bits), random.Next() >> (64 - bits)};
    if (side.first > side.last) std::swap(side.first, side.last);
  }
  return box;
}

uint64_t KeyCount(const Intervals& ranges) {
  uint64_t count = 0;
  for (const Interval& range : ranges) count += range.last - range.first + 1;
  return count;
}

bool Covers(const Intervals& ranges, Interval run) {
  return std::ranges::any_of(ranges, [&](const Interval& range) {
    return range.first <= run.first && run.last <= range.last;
  });
}

// Calls `check` with random boxes on grids small enough to scan.
void ForSmallBoxes(const std::function<void(Curve, const Intervals&, int)>& check) {
  internal::Random random(1);
  const std::pair<size_t, int> shapes[] = {{1, 6}, {2, 1}, {2, 5}, {3, 3}, {4, 2}, {5, 2}, {9, 1}};
  for (const Curve curve : kCurves) {
    for (const auto& [columns, bits] : shapes) {
      for (int trial = 0; trial < 12; ++trial) check(curve, RandomBox(random, columns, bits), bits);
    }
  }
}

TEST(CoverBox, AlignedSquareIsOneGeohashInterval) {
  const Interval y_then_x[] = {{4, 5}, {2, 3}};
  EXPECT_EQ(Must(CoverBox(Curve::kZOrder, y_then_x, 3, 10)), (Intervals{{0b100100, 0b100111}}));
}

TEST(CoverBox, IsExactWithJustEnoughRanges) {
  ForSmallBoxes([](Curve curve, const Intervals& box, int bits) {
    const Intervals runs = RunsByScan(curve, box, bits);
    EXPECT_EQ(Must(CoverBox(curve, box, bits, runs.size())), runs);
    EXPECT_EQ(Must(CoverBox(curve, box, bits, SIZE_MAX)), runs);
  });
}

TEST(CoverBox, WithFewerRangesMissesNothingAndLeavesOutTheWidestGaps) {
  ForSmallBoxes([](Curve curve, const Intervals& box, int bits) {
    const Intervals runs = RunsByScan(curve, box, bits);
    std::vector<uint64_t> gaps;
    for (size_t i = 1; i < runs.size(); ++i) gaps.push_back(runs[i].first - runs[i - 1].last - 1);
    std::ranges::sort(gaps, std::greater());
    for (size_t limit = 1; limit < runs.size(); limit += 1 + limit / 2) {
      const Intervals ranges = Must(CoverBox(curve, box, bits, limit));
      EXPECT_EQ(ranges.size(), limit);
      for (const Interval& run : runs) EXPECT_TRUE(Covers(ranges, run));
      EXPECT_EQ(KeyCount(ranges),
                std::accumulate(gaps.begin() + limit - 1, gaps.end(), KeyCount(runs)));
    }
  });
}

TEST(CoverBox, HoldsRandomPointsOfHugeBoxes) {
  internal::Random random(2);
  for (const Curve curve : kCurves) {
    for (const size_t columns : {1, 2, 3, 8, 16}) {
      const int bits = static_cast<int>(64 / columns);
      const Intervals box = RandomBox(random, columns, bits);
      const Intervals ranges = Must(CoverBox(curve, box, bits, 50));
      ASSERT_LE(ranges.size(), 50U);
      for (size_t i = 0; i < ranges.size(); ++i) {
        EXPECT_TRUE(i == 0 || ranges[i - 1].last + 1 < ranges[i].first);
        EXPECT_TRUE(InBox(curve, box, bits, ranges[i].first));
        EXPECT_TRUE(InBox(curve, box, bits, ranges[i].last));
      }
      for (int trial = 0; trial < 200; ++trial) {
        std::vector<uint64_t> point;
        for (const auto [first, last] : box)
          point.push_back(first + random.Below(last - first + 1));
        const uint64_t key = Must(EncodePoint(curve, point, bits));
        EXPECT_TRUE(Covers(ranges, {key, key}));
        EXPECT_EQ(Must(NextKeyInBox(curve, box, bits, key)), key);
      }
    }
  }
}

TEST(CoverBox, ClipsToTheGrid) {
  for (const Curve curve : kCurves) {
    const Interval everything[] = {{0, UINT64_MAX}, {0, UINT64_MAX}};
    EXPECT_EQ(Must(CoverBox(curve, everything, 32, 4)), (Intervals{{0, UINT64_MAX}}));
    EXPECT_EQ(Must(CoverBox(curve, everything, 3, 4)), (Intervals{{0, 63}}));
    EXPECT_EQ(Must(NextKeyInBox(curve, everything, 32, UINT64_MAX)), UINT64_MAX);
    for (const Intervals& empty : {Intervals{{0, 7}, {8, 9}}, Intervals{{3, 2}, {0, 7}}}) {
      EXPECT_TRUE(Must(CoverBox(curve, empty, 3, 4)).empty());
      EXPECT_EQ(Must(NextKeyInBox(curve, empty, 3, 0)), std::nullopt);
    }
  }
}

TEST(CoverBox, RefusesWhatItCannotAnswer) {
  const Interval box[] = {{1, UINT32_MAX - 1}, {1, UINT32_MAX - 1}};
  EXPECT_TRUE(FailsWith(CoverBox(Curve::kZOrder, box, 32, 0), "at least 1"));
  EXPECT_TRUE(FailsWith(CoverBox(Curve::kZOrder, box, 33, 1), "64"));
  EXPECT_TRUE(FailsWith(NextKeyInBox(Curve::kZOrder, {}, 8, 1), "column"));
}

TEST(NextKeyInBox, EqualsAScan) {
  ForSmallBoxes([](Curve curve, const Intervals& box, int bits) {
    std::optional<uint64_t> next;
    const uint64_t end = uint64_t{1} << (box.size() * bits);
    EXPECT_EQ(Must(NextKeyInBox(curve, box, bits, end)), std::nullopt);
    for (uint64_t key = end; key-- > 0;) {
      if (InBox(curve, box, bits, key)) next = key;
      ASSERT_EQ(Must(NextKeyInBox(curve, box, bits, key)), next);
    }
  });
}

TEST(BoxOfValues, CoversEveryMatchingRowAndFewOthers) {
  internal::Random random(3);
  std::vector<double> x(4000);
  std::vector<int64_t> y(x.size());
  for (double& value : x) value = random.Uniform() * 100 - 50;
  for (int64_t& value : y) value = static_cast<int64_t>(random.Below(1000));
  const test::Columns rows = {test::ColumnOf(x), test::ColumnOf(y)};
  const test::Columns bounds = {test::ColumnOf(std::vector{-10.0, 5.0}),
                                test::ParseColumn(Type::kInt64, {"700", "NULL"})};
  for (const KeySpec& spec : {KeySpec{.columns = {{.name = "x", .weight = 3}, {"y"}}},
                              KeySpec{.order = Order::kZOrder, .scale = Scale::kRange}}) {
    const Key key = Must(test::Fit(spec, rows));
    const KeyBox box = Must(BoxOfValues(key, ViewsOf(bounds)));
    const Intervals ranges = Must(CoverBox(box.curve, box.sides, box.bits, 64));
    const test::Strings keys = test::Keys(key, rows);
    int matched = 0;
    int covered = 0;
    for (size_t i = 0; i < x.size(); ++i) {
      const uint64_t row_key = std::stoull(keys[i], nullptr, 16);
      const bool matches = x[i] >= -10 && x[i] <= 5 && y[i] >= 700;
      const bool is_covered = Covers(ranges, {row_key, row_key});
      EXPECT_TRUE(is_covered || !matches);
      matched += matches;
      covered += is_covered;
    }
    EXPECT_LT(covered, matched * 5 / 4);
    EXPECT_TRUE(FailsWith(BoxOfValues(key, ViewsOf(rows)), "2 rows"));
  }
  const Key linear = Must(test::Fit({.order = Order::kLinear}, rows));
  EXPECT_TRUE(FailsWith(BoxOfValues(linear, ViewsOf(bounds)), "hilbert or zorder"));
}

}  // namespace
}  // namespace lakecurve
