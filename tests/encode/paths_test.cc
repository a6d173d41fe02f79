// The block-wise encoder and decoder beside the format's definition, in every layout.

#include <algorithm>
#include <deque>
#include <string>
#include <vector>

#include "base/cpu.h"
#include "column/ordinal.h"
#include "column/value.h"
#include "lakecurve/encode/row_encoder.h"
#include "support/columns.h"
#include "support/testing.h"

namespace lakecurve::internal {
namespace {

using test::FailsWith;
using test::Must;

// One value, as docs/stored-formats.md defines it.
std::string Definition(const SortField& field, const Value& value) {
  const Type type = field.type;
  std::string body = value.bytes;
  if (const int bits = 8 * type.byte_width(); HasOrdinals(type) && bits > 0) {
    const uint64_t half = uint64_t{1} << (bits - 1);
    uint64_t number = OrdinalToBits(type, value.ordinal);
    if (type.is_float() && (number & half) != 0) number = half - number;
    if (type.is_float() || HasSignedOrdinals(type)) number += half;
    for (int shift = bits - 8; shift >= 0; shift -= 8) body += static_cast<char>(number >> shift);
  }
  const size_t width = field.fixed_width > 0 ? field.fixed_width : type.byte_width();
  if (type.is_variable_width() && width == 0) {
    body.clear();
    for (const char byte : value.bytes)
      body += byte == 0 ? std::string("\0\xff", 2) : std::string(1, byte);
    body.append(value.valid ? 2 : 0, 0);
  } else {
    const size_t length = std::min(body.size(), width + 1);
    body.resize(width);
    if (type.is_variable_width() && width >= 255) body += static_cast<char>(length >> 8);
    if (type.is_variable_width()) body += static_cast<char>(length);
  }
  for (char& byte : body)
    byte = static_cast<char>(!value.valid ? 0 : (field.descending ? ~byte : byte));
  return static_cast<char>(value.valid ? 1 : (field.nulls_last ? 2 : 0)) + body;
}

// Random fields in random layouts. Every buffer has its exact size, so a sanitizer sees an overrun.
class RandomBatch {
 public:
  RandomBatch(Random& random, size_t row_count) : fields(1 + random.Below(4)), picks_(row_count) {
    for (uint32_t& pick : picks_) pick = random.Below(row_count);
    const std::vector<Type> types = test::EveryType();
    const bool has_text = random.Below(3) > 0;
    for (SortField& field : fields) {
      const Type type =
          has_text && random.Below(2) == 0 ? Type::kString : types[random.Below(types.size())];
      field = {type, random.Below(2) == 0, random.Below(2) == 0,
               random.Below(8) > 0 ? 0 : 32 + random.Below(300)};
      Buffers& buffers = buffers_.emplace_back();
      buffers.column = test::Draw(type, row_count, random).column;
      buffers.view = type == Type::kString ? DrawText(random, buffers) : buffers.column.view();
      if (random.Below(2) == 0) buffers.view = buffers.view.WithNullBytes(nullptr);
      const ColumnView layouts[] = {buffers.view, buffers.view, buffers.view.Select(picks_),
                                    ColumnView::Dictionary(ColumnView::Of(picks_), &buffers.view)};
      columns.push_back(layouts[random.Below(4)]);
    }
  }

  std::vector<std::string> Defined() const {
    std::vector<std::string> rows(picks_.size());
    for (size_t c = 0; c < fields.size(); ++c) {
      const std::vector<Value> values = ValuesOf(columns[c]);
      for (size_t i = 0; i < rows.size(); ++i) rows[i] += Definition(fields[c], values[i]);
    }
    return rows;
  }

  std::vector<SortField> fields;
  std::vector<ColumnView> columns;

 private:
  struct Buffers {
    Column column;
    std::vector<int32_t> offsets = {0};
    std::vector<char> bytes;
    std::vector<std::string> strings;
    std::vector<uint8_t> is_null;
    ColumnView view;
  };

  ColumnView DrawText(Random& random, Buffers& buffers) const {
    const size_t row_count = picks_.size();
    const size_t longest = 2 << random.Below(row_count > 100 ? 6 : 8);
    for (size_t row = 0; row < row_count; ++row) {
      buffers.offsets.push_back(buffers.offsets.back() +
                                static_cast<int32_t>(random.Below(longest)));
      buffers.is_null.push_back(random.Below(4) == 0 ? 1 : 0);
    }
    buffers.bytes = std::vector<char>(buffers.offsets.back());
    for (char& byte : buffers.bytes) byte = static_cast<char>(1 + random.Below(255));
    if (!buffers.bytes.empty() && random.Below(3) == 0)
      buffers.bytes[random.Below(buffers.bytes.size())] = 0;
    for (size_t row = 0; row < row_count; ++row) {
      buffers.strings.emplace_back(buffers.bytes.begin() + buffers.offsets[row],
                                   buffers.bytes.begin() + buffers.offsets[row + 1]);
    }
    const ColumnView offsets =
        ColumnView::Offsets(Type::kString, buffers.offsets.data(), buffers.bytes.data(), row_count);
    if (random.Below(4) == 0) return (buffers.column = Column::CopyOf(offsets)).view();
    return (random.Below(3) == 0 ? ColumnView::Of(buffers.strings) : offsets)
        .WithNullBytes(buffers.is_null.data());
  }

  std::vector<uint32_t> picks_;
  std::deque<Buffers> buffers_;
};

std::vector<std::string_view> Split(const std::vector<char>& bytes,
                                    const std::vector<size_t>& offsets) {
  std::vector<std::string_view> rows;
  for (size_t i = 1; i < offsets.size(); ++i)
    rows.emplace_back(bytes.data() + offsets[i - 1], bytes.data() + offsets[i]);
  return rows;
}

TEST(RowPaths, EqualTheDefinitionOnEveryTarget) {
  Random random(1);
  for (int round = 0; round < 300; ++round) {
    const size_t row_count = round % 20 == 0
                                 ? 513 + random.Below(200)
                                 : 1 + random.Below(40) + round % 3 / 2 * random.Below(250);
    const RandomBatch batch(random, row_count);
    const RowEncoder encoder = Must(RowEncoder::Create(batch.fields));
    const std::vector<std::string> defined = batch.Defined();
    for (const CpuTarget target : SupportedCpuTargets()) {
      const ScopedCpuTarget scope(target);
      SCOPED_TRACE(testing::Message() << "round " << round << " on " << CpuTargetName(target));
      std::vector<size_t> offsets(row_count + 1);
      ASSERT_OK(encoder.Measure(batch.columns, offsets));
      std::vector<char> bytes(offsets.back() + 200, '?');
      ASSERT_OK(encoder.Encode(batch.columns, offsets, bytes));
      ASSERT_EQ(std::count(bytes.end() - 200, bytes.end(), '?'), 200);
      bytes = std::vector<char>(bytes.begin(), bytes.end() - 200);
      const std::vector<std::string_view> adjacent = Split(bytes, offsets);
      ASSERT_TRUE(std::ranges::equal(adjacent, defined));

      for (const auto& rows : {adjacent, {defined.begin(), defined.end()}}) {
        const std::vector<Column> decoded = Must(encoder.Decode(rows));
        for (size_t c = 0; c < decoded.size(); ++c) {
          std::vector<Value> values = ValuesOf(batch.columns[c]);
          for (Value& value : values) {
            if (const size_t cut = batch.fields[c].fixed_width; cut > 0)
              value.bytes = value.bytes.substr(0, cut);
          }
          ASSERT_TRUE(ValuesOf(decoded[c].view()) == values) << "field " << c;
        }
      }
    }
  }
}

TEST(RowPaths, RefuseAnyOtherOffsets) {
  Random random(2);
  for (int round = 0; round < 200; ++round) {
    const size_t row_count = round % 50 == 0 ? 600 : 1 + random.Below(20);
    const RandomBatch batch(random, row_count);
    const RowEncoder encoder = Must(RowEncoder::Create(batch.fields));
    std::vector<size_t> offsets(row_count + 1);
    ASSERT_OK(encoder.Measure(batch.columns, offsets));
    const size_t changes[] = {1, SIZE_MAX, 40, 0 - size_t{40}, kSignBit, kSignBit / 2};
    std::vector<char> bytes(offsets.back());
    offsets[random.Below(offsets.size())] += changes[random.Below(6)];
    EXPECT_FALSE(encoder.Encode(batch.columns, offsets, bytes).ok()) << round;
  }
}

TEST(RowPaths, DecodeDamagedBytesOnlyIfTheyAreSomeRows) {
  Random random(3);
  const std::vector<SortField> fields = {{Type::kString, true}, {Type::kString}};
  const RowEncoder encoder = Must(RowEncoder::Create(fields));
  int decoded_count = 0;
  for (int round = 0; round < 3000; ++round) {
    const auto text = [&] {
      return random.Below(4) == 0 ? Value()
                                  : Value::Bytes(std::string(random.Below(3), "\0a"[round % 2]));
    };
    std::string row = Definition(fields[0], text());
    row += Definition(fields[1], text());
    row[random.Below(row.size())] = "\0\1\2\xff"[random.Below(4)];
    if (round % 3 == 0) row.resize(random.Below(row.size() + 2));
    const std::vector<char> bytes(row.begin(), row.end());
    const absl::StatusOr<std::vector<Column>> columns =
        encoder.Decode(Split(bytes, {0, bytes.size()}));
    if (!columns.ok()) continue;
    ++decoded_count;
    ASSERT_EQ(Definition(fields[0], ValueAt((*columns)[0].view(), 0)) +
                  Definition(fields[1], ValueAt((*columns)[1].view(), 0)),
              row);
  }
  EXPECT_GT(decoded_count, 500);
}

TEST(RowPaths, NameTheRowThatIsMalformed) {
  const RowEncoder encoder = Must(RowEncoder::Create({{Type::kInt8}, {Type::kString}}));
  std::vector<std::string_view> rows(700, std::string_view("\1x\1a\0\0", 6));
  rows[600] = std::string_view("\1x\7a\0\0", 6);
  EXPECT_TRUE(FailsWith(encoder.Decode(rows), "field 2 of the row at index 600 is malformed"));
  rows[600] = "\1";
  EXPECT_TRUE(FailsWith(encoder.Decode(rows), "field 1 of the row at index 600 is malformed"));
}

TEST(RowPaths, NeverFollowANullsNegativeOffset) {
  const std::string text(100, 'a');
  const int64_t ends[] = {0, 50, 100, -(int64_t{1} << 40), -(int64_t{1} << 40), -1, -1};
  const uint8_t validity = 0b11;
  const ColumnView batch[] = {
      ColumnView::Offsets(Type::kString, ends, text.data(), 6).WithValidity(&validity),
      ColumnView::Nulls(Type::kInt64, 6)};
  const RowEncoder encoder =
      Must(RowEncoder::Create({{Type::kString}, {.type = Type::kInt64, .fixed_width = 64}}));
  std::vector<size_t> offsets(7);
  ASSERT_OK(encoder.Measure(batch, offsets));
  std::vector<char> bytes(offsets.back());
  ASSERT_OK(encoder.Encode(batch, offsets, bytes));
  EXPECT_EQ(test::Texts(Must(encoder.Decode(Split(bytes, offsets)))[0].view()),
            test::Texts(batch[0]));
}

TEST(RowPaths, IgnoreTheOffsetsOfNulls) {
  const std::vector<char> text = {'a', '\0', 'c'};
  const uint8_t validity = 0b01001;
  const RowEncoder encoder = Must(RowEncoder::Create({{Type::kString}}));
  for (const std::vector<int32_t>& ends :
       {std::vector{2, 3, -7, 0, 2, 1 << 30}, {0, 1, 1, 1, 3, 1 << 30}}) {
    const ColumnView column =
        ColumnView::Offsets(Type::kString, ends.data(), text.data(), 5).WithValidity(&validity);
    std::vector<size_t> offsets(6);
    ASSERT_OK(encoder.Measure({&column, 1}, offsets));
    std::vector<char> bytes(offsets.back());
    ASSERT_OK(encoder.Encode({&column, 1}, offsets, bytes));
    EXPECT_EQ(test::Texts(Must(encoder.Decode(Split(bytes, offsets)))[0].view()),
              test::Texts(column));
  }
}

}  // namespace
}  // namespace lakecurve::internal
