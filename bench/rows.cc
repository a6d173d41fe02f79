#include "rows.h"

#include "harness.h"

namespace lakecurve::bench {
namespace {

RowEncoder EncoderOf(const RowShape& shape) {
  std::vector<SortField> fields;
  fields.reserve(shape.types.size());
  for (const Type type : shape.types) fields.push_back({type, shape.descending});
  return Must(RowEncoder::Create(fields));
}

std::string RandomValue(const RowShape& shape, Type type, internal::Random& random) {
  if (type.is_variable_width()) return Letters(random, shape.least_size, shape.most_size);
  std::string bytes(type.byte_width(), 0);
  for (char& byte : bytes) byte = static_cast<char>(random.Next());
  if (type.is_float()) bytes.back() &= ~1;  // No NaN.
  return bytes;
}

}  // namespace

std::vector<RowShape> RowShapes() {
  const std::vector<Type> mixed = {Type::kInt64, Type::kString};
  return {{"int64", {Type::kInt64, Type::kInt64}},
          {"string", mixed},
          {.name = "string/nulls", .types = mixed, .nulls = true},
          {"string/long", mixed, 60, 100},
          {.name = "int64/nulls", .types = {Type::kInt64, Type::kInt64}, .nulls = true},
          {.name = "int64/selected",
           .types = {Type::kInt64, Type::kInt64},
           .layout = RowShape::kSelected},
          {"narrow", {Type::kInt32, Type::kInt16, Type::kInt8, Type::kInt32}},
          {"double", {Type::kFloat64, Type::kFloat64}},
          {"decimal", {Type::Decimal(18, 2), Type::Decimal(38, 2)}},
          {"string/three", {Type::kString, Type::kInt64, Type::kString, Type::kString}},
          {.name = "string/descending", .types = mixed, .descending = true},
          {.name = "string/selected", .types = mixed, .layout = RowShape::kSelected},
          {.name = "string/dictionary", .types = mixed, .layout = RowShape::kDictionary},
          {.name = "string/views", .types = mixed, .layout = RowShape::kStringViews}};
}

RowBatch::RowBatch(const RowShape& shape)
    : encoder_(EncoderOf(shape)), picks_(kRows), offsets_(kRows + 1) {
  internal::Random random(1);
  for (uint32_t& pick : picks_) pick = random.Below(kRows);
  fields_.reserve(shape.types.size());
  for (const Type type : shape.types) {
    Field& field = fields_.emplace_back(
        Field{type, Strings(kRows, [&] { return RandomValue(shape, type, random); })});
    if (shape.nulls) field.validity.resize(kRows / 8);
    for (size_t row = 0; row < kRows; ++row) {
      if (shape.nulls && random.Below(10) > 0) field.validity[row / 8] |= 1 << row % 8;
      field.views.push_back(field.strings[row]);
    }
    const bool is_text = type.is_variable_width();
    field.dense = (is_text ? field.strings.view()
                           : ColumnView::Fixed(type, field.strings.bytes.data(), kRows))
                      .WithValidity(shape.nulls ? field.validity.data() : nullptr);
    ColumnView& view = batch_.emplace_back(field.dense);
    if (shape.layout == RowShape::kSelected) view = view.Select(picks_);
    if (is_text && shape.layout == RowShape::kStringViews) view = ColumnView::Of(field.views);
    if (is_text && shape.layout == RowShape::kDictionary) {
      view = ColumnView::Dictionary(ColumnView::Of(picks_), &field.dense);
    }
  }
  Check(encoder_.Measure(batch_, offsets_));
  bytes_.resize(offsets_.back());
  Encode();
  for (size_t i = 0; i < kRows; ++i)
    rows_.emplace_back(&bytes_[offsets_[i]], offsets_[i + 1] - offsets_[i]);
}

void RowBatch::Encode() {
  Check(encoder_.Measure(batch_, offsets_));
  Check(encoder_.Encode(batch_, offsets_, bytes_));
}

std::vector<Column> RowBatch::Decode() const { return Must(encoder_.Decode(rows_)); }

bool RowBatch::SurvivesDecoding() const {
  const std::vector<Column> columns = Decode();
  for (size_t c = 0; c < columns.size(); ++c) {
    for (size_t row = 0; row < kRows; ++row) {
      if (columns[c].At(row) != batch_[c].At(row)) return false;
    }
  }
  return true;
}

}  // namespace lakecurve::bench
