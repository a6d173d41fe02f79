// RowEncoder. Plain shapes run beside plain code, and the others beside our own time for as many
// bytes of a plain shape.

#include <algorithm>
#include <cstring>
#include <memory>
#include <numeric>
#include <string>
#include <vector>

#include "base/bytes.h"
#include "column/ordinal.h"
#include "harness.h"
#include "rows.h"

namespace lakecurve::bench {
namespace {

constexpr size_t kRows = RowBatch::kRows;

// Our format, a column at a time by bswap and memcpy. It escapes no zero and checks nothing.
struct PlainCodec {
  struct Decoded {
    std::vector<uint64_t> numbers;  // For strings, where each ends.
    std::vector<uint8_t> is_null;
    std::string bytes;
  };

  static bool IsValid(const RowBatch::Field& field, size_t row) {
    return field.validity.empty() || (field.validity[row / 8] >> row % 8 & 1) != 0;
  }

  void Encode(const RowBatch& batch) {
    std::ranges::fill(ends, 0);
    for (const RowBatch::Field& field : batch.fields()) {
      const bool is_text = field.type.is_variable_width();
      for (size_t i = 0; i < kRows; ++i) {
        ends[i + 1] += !is_text ? 9 : (IsValid(field, i) ? field.strings[i].size() + 3 : 1);
      }
    }
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    bytes.resize(ends.back());
    for (const RowBatch::Field& field : batch.fields()) {
      char* const out = bytes.data();
      size_t* const cursors = ends.data();
      const char* const values = field.strings.bytes.data();
      const bool is_text = field.type.is_variable_width();
      for (size_t i = 0; i < kRows; ++i) {
        char* const at = out + cursors[i];
        const bool valid = IsValid(field, i);
        *at = valid ? 1 : 0;
        if (!is_text) {
          internal::StoreBigEndian(
              valid ? internal::Load<uint64_t>(values, i) ^ internal::kSignBit : 0, 8, at + 1);
          cursors[i] += 9;
          continue;
        }
        const std::string_view text = field.strings[i];
        if (valid) std::memset(std::ranges::copy(text, at + 1).out, 0, 2);
        cursors[i] += valid ? text.size() + 3 : 1;
      }
    }
  }

  // A string is the last field, so the row's size gives its own.
  void Decode(const RowBatch& batch) {
    decoded.assign(batch.fields().size(), {});
    for (size_t c = 0; c < decoded.size(); ++c) {
      Decoded& column = decoded[c] = {std::vector<uint64_t>(kRows), std::vector<uint8_t>(kRows)};
      const bool is_text = batch.fields()[c].type.is_variable_width();
      if (is_text) column.bytes.resize(batch.bytes().size());
      size_t end = 0;
      for (size_t i = 0; i < kRows; ++i) {
        const std::string_view field = batch.rows()[i].substr(9 * c);
        column.is_null[i] = field[0] == 0;
        if (is_text && field[0] != 0) end += field.copy(&column.bytes[end], field.size() - 3, 1);
        column.numbers[i] =
            is_text ? end : internal::LoadBigEndian64(field.data() + 1) ^ internal::kSignBit;
      }
    }
  }

  std::vector<size_t> ends = std::vector<size_t>(kRows + 1);
  std::string bytes;
  std::vector<Decoded> decoded;
};

void Run(bool encode, RowBatch& batch) {
  if (encode) return batch.Encode();
  batch.Decode();
}

Case BesidePlainCode(const RowShape& shape, bool encode) {
  const auto batch = std::make_shared<RowBatch>(shape);
  const auto plain = std::make_shared<PlainCodec>();
  return {
      .rows = kRows,
      .ours = [=] { Run(encode, *batch); },
      .baselines = {{"bswap and memcpy", OnSameTarget([=] {
                       encode ? plain->Encode(*batch) : plain->Decode(*batch);
                     })}},
      .agree =
          [=] { return batch->SurvivesDecoding() && (!encode || plain->bytes == batch->bytes()); }};
}

Case BesidePlainShape(const RowShape& shape, bool encode) {
  const auto batch = std::make_shared<RowBatch>(shape);
  const RowShape like =
      RowShapes()[std::ranges::any_of(shape.types, &Type::is_variable_width) ? 1 : 0];
  const auto plain = std::make_shared<RowBatch>(like);
  return {.rows = kRows,
          .ours = [=] { Run(encode, *batch); },
          .baselines = {{"as many bytes of " + like.name, [=] { Run(encode, *plain); },
                         kRows * plain->bytes().size() / batch->bytes().size()}},
          .agree = [=] { return batch->SurvivesDecoding(); }};
}

bool AddCases() {
  const std::vector<RowShape> shapes = RowShapes();
  for (size_t i = 0; i < shapes.size(); ++i) {
    const auto make = i < kPlainShapes ? BesidePlainCode : BesidePlainShape;
    const RowShape& shape = shapes[i];
    AddCase("encode/" + shape.name, [=] { return make(shape, /*encode=*/true); });
    if (shape.layout != RowShape::kDense) continue;
    AddCase("decode/" + shape.name, [=] { return make(shape, /*encode=*/false); });
  }
  return true;
}

const bool kAdded = AddCases();

}  // namespace
}  // namespace lakecurve::bench
