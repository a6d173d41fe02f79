// Every memory layout must read as the same values.

#include "lakecurve/column/view.h"

#include <array>
#include <cstring>
#include <numeric>
#include <string>
#include <vector>

#include "column/value.h"
#include "gmock/gmock.h"
#include "support/columns.h"
#include "support/testing.h"

namespace lakecurve {
namespace {

using test::FailsWith;
using test::Texts;
using testing::ElementsAre;

TEST(Value, OrdersEveryType) {
  for (const Type type : test::EveryType()) {
    const Column ladder = test::Ladder(type);
    const std::vector<internal::Value> values = internal::ValuesOf(ladder.view());
    Column copy(type);
    for (size_t i = 0; i < values.size(); ++i) {
      EXPECT_TRUE(i == 0 || values[i - 1] < values[i]) << type.ToString() << ", rung " << i;
      internal::AppendValue(values[i], copy);
    }
    EXPECT_TRUE(internal::ValuesOf(copy.view()) == values) << type.ToString();
  }
}

TEST(Value, ReadsAsPeopleWriteIt) {
  const auto text = [](Type type, __int128 number) {
    return Texts(test::IntegerColumn(type, {number}).view())[0];
  };
  EXPECT_EQ(text(Type::Decimal(9, 2), -5), "-0.05");
  EXPECT_EQ(text(Type::Decimal(40, 3), -(__int128{1} << 70)), "-1180591620717411303.424");
  EXPECT_EQ(text(Type::Decimal(5, -2), 7), "700");
  EXPECT_EQ(text(Type::kDate32, -1), "1969-12-31");
  EXPECT_EQ(text(Type::kTimestamp, -1), "1969-12-31 23:59:59.999999");
  EXPECT_EQ(text(Type::kUint64, UINT64_MAX), "18446744073709551615");
  EXPECT_EQ(text(Type::kUuid, 0xff), "ff000000-0000-0000-0000-000000000000");
}

TEST(Type, RefusesImpossibleParameters) {
  EXPECT_TRUE(FailsWith(Type::Decimal(77, 0).Validate(), "precision"));
  EXPECT_TRUE(FailsWith(Type(Type::kDecimal).Validate(), "precision"));
  EXPECT_TRUE(FailsWith(Type::FixedBinary(0).Validate(), "width"));
}

TEST(ColumnView, ReadsUnalignedNumbers) {
  const int64_t numbers[] = {-1, INT64_MAX};
  char bytes[1 + sizeof(numbers)];
  std::memcpy(bytes + 1, numbers, sizeof(numbers));
  EXPECT_THAT(Texts(ColumnView::Fixed(Type::kInt64, bytes + 1, 2)),
              ElementsAre("-1", "9223372036854775807"));
}

template <typename Values>
constexpr bool kCanView =
    requires(Values&& values) { ColumnView::Of(std::forward<Values>(values)).size(); };
static_assert(kCanView<std::vector<std::string>&> && kCanView<std::span<const std::string>>);
static_assert(!kCanView<std::vector<std::string>>);

TEST(ColumnView, TakesATypeThatItsElementsCanStandFor) {
  const auto text = [](const auto& element, Type type) {
    const absl::StatusOr<ColumnView> view = ColumnView::Of(std::span(&element, 1), type);
    return view.ok() ? view->At(0).ToString() : std::string(view.status().message());
  };
  EXPECT_EQ(text(int32_t{19783}, Type::kDate32), "2024-03-01");
  EXPECT_EQ(text(int64_t{60}, Type::Timestamp(TimeUnit::kSecond, true)), "1970-01-01 00:01:00");
  EXPECT_EQ(text(int32_t{-1250}, Type::Decimal(30, 2)), "-12.50");
  EXPECT_EQ(text(absl::int128(-1250), Type::Decimal(9, 2)), "-12.50");
  EXPECT_EQ(text(uint16_t{0x3c00}, Type::kFloat16), "1");
  EXPECT_EQ(text(std::string("ab"), Type::kBinary), "6162");
  EXPECT_EQ(text(std::array<uint8_t, 3>{1, 2, 3}, Type::FixedBinary(3)), "010203");

  using testing::HasSubstr;
  EXPECT_EQ(text(int64_t{1}, Type::kDate32),
            "elements of int64 cannot be viewed as date32, which takes 4-byte signed integers");
  EXPECT_THAT(text(1.0, Type::kTimestamp), HasSubstr("8-byte signed integers"));
  EXPECT_THAT(text(int64_t{1}, Type::kFloat64), HasSubstr("8-byte floats"));
  EXPECT_THAT(text(uint32_t{1}, Type::Decimal(9, 2)), HasSubstr("takes signed integers"));
  EXPECT_THAT(text(std::string("ab"), Type::kUuid), HasSubstr("16-byte arrays"));
  EXPECT_THAT(text(1, Type::kString), HasSubstr("std::string"));
  EXPECT_THAT(text(1, Type::kDecimal), HasSubstr("precision"));
}

TEST(ColumnView, ReadsBoolsAsBitsOrBytes) {
  const uint8_t bytes[] = {0b110, 0, 255};
  EXPECT_THAT(Texts(ColumnView::Bits(bytes, 4).Slice(1, 3)), ElementsAre("true", "true", "false"));
  EXPECT_THAT(Texts(ColumnView::Fixed(Type::kBool, bytes, 3)),
              ElementsAre("true", "false", "true"));
}

TEST(ColumnView, ReadsDecimalsFromSlotsOfAnyWidth) {
  for (const Type type : {Type::Decimal(4, 2), Type::Decimal(30, 2), Type::Decimal(60, 2)}) {
    for (const int width : {2, 4, 8, 16, 32}) {
      std::string slots = std::string(width, '\xff') + std::string(width, '\0');
      slots[width] = 100;
      const ColumnView view = ColumnView::Decimals(type, slots.data(), 2, width);
      EXPECT_THAT(Texts(view), ElementsAre("-0.01", "1.00")) << width;
      EXPECT_EQ(Texts(Column::CopyOf(view).view()), Texts(view)) << width;
    }
  }
}

TEST(ColumnView, ReadsStringsInEveryLayoutAndNeverFollowsANull) {
  const std::string bytes = "twelve bytesthirteen byte";
  const uint8_t validity = 0b1011;
  const int32_t offsets32[] = {0, 12, 25, 25, 25};
  const int64_t offsets64[] = {0, 12, 25, 25, 25};
  const std::string_view views[] = {"twelve bytes", "thirteen byte", "hidden", {}};
  const std::vector<std::string> strings(std::begin(views), std::end(views));

  // Row 2 is null and holds rubbish. Row 3 is empty.
  const auto sixteen_byte_views = [&](uint64_t where_long_string_is) {
    std::string slots = std::string(32, '\0') + std::string(16, '\x7f') + std::string(16, '\0');
    slots[0] = 12;
    slots.replace(4, 12, "twelve bytes");
    slots[16] = 13;
    std::memcpy(&slots[24], &where_long_string_is, 8);
    return slots;
  };
  const void* buffers[] = {nullptr, bytes.data()};
  const std::string arrow = sixteen_byte_views(uint64_t{12} << 32 | 1);
  const std::string pointers = sixteen_byte_views(reinterpret_cast<uintptr_t>(&bytes[12]));

  for (const ColumnView& view :
       {ColumnView::Offsets(Type::kString, offsets32, bytes.data(), 4),
        ColumnView::Offsets(Type::kString, offsets64, bytes.data(), 4), ColumnView::Of(views),
        ColumnView::Of(strings), ColumnView::ArrowViews(Type::kString, arrow.data(), buffers, 4),
        ColumnView::PointerViews(Type::kString, pointers.data(), 4)}) {
    EXPECT_THAT(Texts(view.WithValidity(&validity)),
                ElementsAre("twelve bytes", "thirteen byte", "NULL", ""));
  }
}

TEST(ColumnView, ReadsDictionariesByValue) {
  const Column entries = test::StringColumn({"unused", "b", std::nullopt, "a", "b"});
  const ColumnView sliced = entries.view().Slice(1, 4);
  const int8_t codes[] = {3, 2, 1, 0, 4, -1, 0};
  const uint8_t is_null[] = {0, 0, 0, 0, 0, 0, 9};
  const ColumnView column =
      ColumnView::Dictionary(ColumnView::Of(codes).WithNullBytes(is_null), &sliced);
  EXPECT_THAT(Texts(column), ElementsAre("b", "a", "NULL", "b", "NULL", "NULL", "NULL"));

  const ColumnView none = entries.view().Slice(0, 0);
  EXPECT_THAT(Texts(ColumnView::Dictionary(ColumnView::Of(codes).Slice(0, 1), &none)),
              ElementsAre("NULL"));
}

TEST(ColumnView, ComposesNullsSlicesAndSelections) {
  constexpr size_t kRows = 1500;
  internal::Random random(1);
  std::vector<int32_t> values(kRows);
  std::iota(values.begin(), values.end(), 0);
  std::vector<uint8_t> validity((kRows + 7) / 8);
  std::vector<uint8_t> is_null(kRows);
  std::vector<std::string> texts;
  for (size_t row = 0; row < kRows; ++row) {
    is_null[row] = random.Below(3) == 0 ? 1 : 0;
    validity[row / 8] |= (1 - is_null[row]) << row % 8;
    texts.push_back(is_null[row] != 0 ? "NULL" : std::to_string(row));
  }
  for (const ColumnView& whole : {ColumnView::Of(values).WithValidity(validity.data()),
                                  ColumnView::Of(values).WithNullBytes(is_null.data())}) {
    for (const size_t begin : {0, 1, 7, 8, 515}) {
      const ColumnView slice = whole.Slice(begin, kRows - begin);
      EXPECT_EQ(Texts(slice), std::vector(texts.begin() + begin, texts.end()));

      std::vector<uint32_t> rows(700);
      std::vector<std::string> chosen;
      chosen.reserve(rows.size());
      for (uint32_t& row : rows)
        chosen.push_back(texts[begin + (row = random.Below(slice.size()))]);
      chosen.erase(chosen.begin());
      const ColumnView selected = slice.Select(rows).Slice(1, rows.size() - 1);
      EXPECT_EQ(Texts(selected), chosen);
      EXPECT_EQ(Texts(Column::CopyOf(selected).view()), chosen);
    }
  }
}

TEST(ColumnView, SelectsFromASelection) {
  const int32_t values[] = {10, 11, 12, 13, 14};
  const uint32_t first[] = {4, 2, 0, 3};
  const uint32_t second[] = {2, 0, 0};
  const ColumnView twice = ColumnView::Of(values).Select(first).Slice(1, 3).Select(second);
  EXPECT_THAT(Texts(twice), ElementsAre("13", "12", "12"));
  EXPECT_THAT(Texts(twice.Select({second, 2}).Slice(1, 1)), ElementsAre("13"));
}

}  // namespace
}  // namespace lakecurve
