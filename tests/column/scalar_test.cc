#include "lakecurve/column/scalar.h"

#include <cmath>
#include <sstream>

#include "gmock/gmock.h"
#include "support/columns.h"

namespace lakecurve {
namespace {

Scalar Of(Type type, __int128 number) { return test::IntegerColumn(type, {number}).At(0); }

TEST(Scalar, KeepsEveryValueOfEveryType) {
  for (const Type type : test::EveryType()) {
    const Column ladder = test::Ladder(type);
    const std::vector<std::string> texts = test::Texts(ladder.view());
    for (size_t row = 0; row < ladder.size(); ++row) {
      const Scalar value = ladder.At(row);
      EXPECT_TRUE(value.type() == type && value.is_null() == (row == 0)) << type.ToString();
      EXPECT_EQ(value.ToString(), texts[row]);
      EXPECT_EQ(test::RawColumn(type, {value.AsBytes()}).At(0), value);
      EXPECT_TRUE(row == 0 || value != ladder.At(row - 1)) << value;
    }
  }
}

TEST(Scalar, ReadsIntegersOnlyWhereTheyFit) {
  EXPECT_EQ(Of(Type::kInt8, -128).AsInt64(), -128);
  EXPECT_EQ(Of(Type::kDate32, 19783).AsInt64(), 19783);
  EXPECT_EQ(Of(Type::kUint32, UINT32_MAX).AsInt64(), UINT32_MAX);
  EXPECT_EQ(Of(Type::kUint64, UINT64_MAX).AsUint64(), UINT64_MAX);
  EXPECT_FALSE(Of(Type::kUint64, UINT64_MAX).AsInt64());
  EXPECT_FALSE(Of(Type::kInt8, -1).AsUint64());
  EXPECT_FALSE(Of(Type::kFloat64, 0).AsInt64());
  EXPECT_FALSE(Of(Type::kInt8, 1).AsBool());
  EXPECT_EQ(Of(Type::kBool, 0).AsBool(), false);
  EXPECT_FALSE(ColumnView::Nulls(Type::kUint8, 1).At(0).AsInt64());
  EXPECT_NE(Of(Type::kInt8, 1), Of(Type::kInt16, 1));
}

TEST(Scalar, ReadsFloatsExactly) {
  const float values[] = {0.1F, -0.0F, 0.0F};
  const ColumnView floats = ColumnView::Of(values);
  EXPECT_EQ(floats.At(0).AsDouble(), 0.1F);
  EXPECT_TRUE(std::signbit(floats.At(1).AsDouble().value_or(0)));
  EXPECT_EQ(floats.At(1), floats.At(2));
  EXPECT_EQ(Of(Type::kFloat16, 0xc100).AsDouble(), -2.5);
  EXPECT_FALSE(Of(Type::kDate32, 1).AsDouble());
}

TEST(Scalar, ReadsDecimals) {
  const int16_t cents[] = {-1250};
  const Scalar price = ColumnView::Decimals(Type::Decimal(30, 2), cents, 1, 2).At(0);
  EXPECT_TRUE(price.AsUnscaledDecimal() == -1250);
  EXPECT_EQ(price.AsDouble(), -12.5);
  EXPECT_FALSE(Of(Type::Decimal(9, 2), 1250).AsInt64());
  EXPECT_EQ((std::ostringstream() << price).str(), "-12.50");

  const int64_t two_to_the_127[] = {0, INT64_MIN, 0, 0};
  EXPECT_FALSE(
      ColumnView::Fixed(Type::Decimal(76, 0), two_to_the_127, 1).At(0).AsUnscaledDecimal());
}

}  // namespace
}  // namespace lakecurve
