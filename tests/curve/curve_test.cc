#include "lakecurve/curve/curve.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "base/cpu.h"
#include "base/random.h"
#include "curve/scalar.h"
#include "gtest/gtest.h"
#include "support/testing.h"

namespace lakecurve {
namespace {

using internal::MaxOfBits;
using test::FailsWith;
using test::Must;
using Point = std::vector<uint64_t>;
using Bytes = std::vector<uint8_t>;

constexpr Curve kCurves[] = {Curve::kHilbert, Curve::kZOrder};

Point RandomPoint(internal::Random& random, size_t column_count, int bits) {
  Point point(column_count);
  for (uint64_t& coordinate : point) coordinate = random.Next() & MaxOfBits(bits);
  return point;
}

Bytes KeyBytes(Curve curve, const Point& point, int bits) {
  Bytes key(CurveKeyBytes(point.size(), bits));
  EXPECT_OK(EncodePointBytes(curve, point, bits, key));
  return key;
}

uint64_t Distance(const Point& a, const Point& b) {
  uint64_t steps = 0;
  for (size_t i = 0; i < a.size(); ++i) steps += std::max(a[i], b[i]) - std::min(a[i], b[i]);
  return steps;
}

TEST(ZOrder, PutsTheFirstColumnHighest) {
  EXPECT_EQ(ZOrder2D(1, 0), 2);
  EXPECT_EQ(ZOrder2D(0, 1), 1);
  EXPECT_EQ(ZOrder2D(16, 16), 768);
  EXPECT_EQ(DecodeZOrder2D(768), (Point2D{16, 16}));
  EXPECT_EQ(Must(EncodePoint(Curve::kZOrder, Point{2, 0, 1}, 2)), 0b100'001);
  EXPECT_EQ(Must(EncodePoint(Curve::kZOrder, Point(3, MaxOfBits(21)), 21)), MaxOfBits(63));
}

TEST(Hilbert, IsTheClassicCurveInTwoDimensions) {
  const uint64_t keys[4][4] = {{0, 3, 4, 5}, {1, 2, 7, 6}, {14, 13, 8, 9}, {15, 12, 11, 10}};
  for (uint32_t x = 0; x < 4; ++x) {
    for (uint32_t y = 0; y < 4; ++y) EXPECT_EQ(Hilbert2D(x, y, 2), keys[x][y]);
  }
  EXPECT_EQ(Hilbert2D(1, 0, 1), 3);
}

TEST(Hilbert, IsNotSkillingsCurveInThreeDimensions) {
  EXPECT_EQ(Must(EncodePoint(Curve::kHilbert, Point{0, 0, 3}, 2)), 11);
}

TEST(Hilbert, VisitsEveryCellOfASmallGridByUnitSteps) {
  for (size_t n = 1; n <= 6; ++n) {
    const int bits = 12 / static_cast<int>(n);
    Point previous(n, 0);
    Point point(n);
    for (uint64_t key = 1; key < uint64_t{1} << (n * bits); ++key) {
      ASSERT_OK(DecodePoint(Curve::kHilbert, key, bits, point));
      ASSERT_EQ(Distance(previous, point), 1) << n << " columns, key " << key;
      ASSERT_EQ(Must(EncodePoint(Curve::kHilbert, point, bits)), key);
      previous = point;
    }
  }
}

TEST(Hilbert, TakesUnitStepsAcrossCellBordersOfEveryShape) {
  internal::Random random(1);
  for (size_t n = 1; n <= kMaxCurveColumns; ++n) {
    for (int bits = 1; bits <= kMaxCurveBits; ++bits) {
      // Two keys that end in 0111... and 1000..., so that the step crosses a border of any depth.
      Bytes before = KeyBytes(Curve::kHilbert, RandomPoint(random, n, bits), bits);
      Bytes after = before;
      const size_t carry = random.Below(n * bits);
      for (size_t bit = 0; bit <= carry; ++bit) {
        const size_t byte = before.size() - 1 - bit / 8;
        (bit < carry ? before : after)[byte] |= 1 << bit % 8;
        (bit < carry ? after : before)[byte] &= ~(1 << bit % 8);
      }
      Point a(n);
      Point b(n);
      ASSERT_OK(DecodePointBytes(Curve::kHilbert, before, bits, a));
      ASSERT_OK(DecodePointBytes(Curve::kHilbert, after, bits, b));
      ASSERT_EQ(Distance(a, b), 1) << n << " x " << bits;
    }
  }
}

// The targets differ in whether they use pdep.
class CurvePoints : public testing::TestWithParam<internal::CpuTarget> {
  internal::ScopedCpuTarget scope_{GetParam()};
};

INSTANTIATE_TEST_SUITE_P(Targets, CurvePoints, testing::ValuesIn(internal::SupportedCpuTargets()));

TEST_P(CurvePoints, DecodeUndoesEncodeAtEveryShape) {
  internal::Random random(2);
  for (const Curve curve : kCurves) {
    for (size_t n = 1; n <= kMaxCurveColumns; ++n) {
      for (int bits = 1; bits <= kMaxCurveBits; ++bits) {
        const Point point = RandomPoint(random, n, bits);
        const Bytes bytes = KeyBytes(curve, point, bits);
        Point decoded(n);
        ASSERT_OK(DecodePointBytes(curve, bytes, bits, decoded));
        ASSERT_EQ(decoded, point);
        if (n * bits > 64) continue;

        uint64_t key = 0;
        for (const uint8_t byte : bytes) key = key << 8 | byte;
        ASSERT_EQ(Must(EncodePoint(curve, point, bits)), key);
        decoded.assign(n, 7);
        ASSERT_OK(DecodePoint(curve, key, bits, decoded));
        ASSERT_EQ(decoded, point);
      }
    }
  }
}

TEST_P(CurvePoints, TwoDimensionalCallsEqualTheGeneralOnes) {
  internal::Random random(3);
  for (int trial = 0; trial < 6400; ++trial) {
    const int bits = 1 + trial % 32;
    const Point point = RandomPoint(random, 2, bits);
    const Point2D xy{static_cast<uint32_t>(point[0]), static_cast<uint32_t>(point[1])};
    const uint64_t hilbert = Must(EncodePoint(Curve::kHilbert, point, bits));
    const uint64_t z_order = Must(EncodePoint(Curve::kZOrder, point, bits));
    ASSERT_EQ(Hilbert2D(xy.x, xy.y, bits), hilbert);
    ASSERT_EQ(ZOrder2D(xy.x, xy.y, bits), z_order);
    ASSERT_EQ(DecodeHilbert2D(hilbert, bits), xy);
    ASSERT_EQ(DecodeZOrder2D(z_order, bits), xy);
  }
}

TEST(Curves, TwoDimensionalCallsClampInsteadOfWrapping) {
  EXPECT_EQ(ZOrder2D(uint64_t{1} << 32, 5), ZOrder2D(UINT32_MAX, 5));
  EXPECT_EQ(Hilbert2D(5, uint64_t{1} << 32, 32), Hilbert2D(5, UINT32_MAX, 32));
  EXPECT_EQ(Hilbert2D(1024, 5, 10), Hilbert2D(1023, 5, 10));
  EXPECT_EQ(DecodeHilbert2D(16, 2), (Point2D{3, 0}));
  EXPECT_EQ(DecodeZOrder2D(16, 2), (Point2D{3, 3}));
}

TEST(Curves, RefuseWhatDoesNotFit) {
  Point point(3);
  Bytes key(2);
  for (const Curve curve : kCurves) {
    EXPECT_TRUE(FailsWith(EncodePoint(curve, Point{0, uint64_t{1} << 32}, 32),
                          "coordinate 1 is 4294967296, which does not fit in 32 bits"));
    EXPECT_TRUE(FailsWith(EncodePointBytes(curve, Point{32, 0, 0}, 5, key), "coordinate 0 is 32"));
    EXPECT_TRUE(FailsWith(EncodePoint(curve, Point{}, 8), "1 to 16 columns, not 0"));
    EXPECT_TRUE(FailsWith(EncodePoint(curve, Point(17), 1), "1 to 16 columns, not 17"));
    EXPECT_TRUE(FailsWith(EncodePoint(curve, point, 0), "1 to 64 bits a column, not 0"));
    EXPECT_TRUE(FailsWith(EncodePoint(curve, point, 22), "at most 21 bits a column"));
    EXPECT_TRUE(FailsWith(EncodePointBytes(curve, point, 6, key), "has 3 bytes, not 2"));
    EXPECT_TRUE(FailsWith(DecodePoint(curve, 1 << 15, 5, point), "past the end"));
    EXPECT_TRUE(FailsWith(DecodePointBytes(curve, Bytes{0x80, 0}, 5, point), "past the end"));
  }
}

}  // namespace
}  // namespace lakecurve
