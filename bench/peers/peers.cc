// Our calls beside Rust's arrow-row and fast_hilbert, in one process.

#include <memory>
#include <vector>

#include "../columns.h"
#include "../harness.h"
#include "../rows.h"
#include "absl/strings/str_cat.h"
#include "lakecurve/curve/batch.h"

extern "C" {

struct PeerColumn {
  size_t width;  // 0 for strings.
  bool is_float;
  const int32_t* offsets;
  const char* bytes;
  const uint8_t* validity;  // May be null.
};

// Copies the columns, and checks that they survive arrow-row.
struct PeerBatch* peer_batch_new(const PeerColumn* columns, size_t column_count, size_t row_count,
                                 bool descending);
void peer_batch_free(PeerBatch* batch);
void peer_encode(PeerBatch* batch);  // Into a buffer that it keeps, as ours is kept.
void peer_decode(const PeerBatch* batch);

// Keys of 32 bits a coordinate.
void peer_hilbert(const uint32_t* x, const uint32_t* y, size_t count, uint64_t* keys);
}

namespace lakecurve::bench {
namespace {

Case Rows(const RowShape& shape, bool encode) {
  const auto ours = std::make_shared<RowBatch>(shape);
  std::vector<PeerColumn> columns;
  for (const RowBatch::Field& field : ours->fields()) {
    columns.push_back({static_cast<size_t>(field.type.byte_width()), field.type.is_float(),
                       field.strings.offsets.data(), field.strings.bytes.data(),
                       shape.nulls ? field.validity.data() : nullptr});
  }
  const std::shared_ptr<PeerBatch> theirs(
      peer_batch_new(columns.data(), columns.size(), RowBatch::kRows, shape.descending),
      peer_batch_free);
  return {.rows = RowBatch::kRows,
          .ours = [=] { encode ? ours->Encode() : void(ours->Decode()); },
          .baselines = {{"arrow-row",
                         [=] { encode ? peer_encode(theirs.get()) : peer_decode(theirs.get()); }}},
          .agree = [=] { return ours->SurvivesDecoding(); }};
}

Case Hilbert(size_t rows) {
  struct Data {
    Numbers<uint32_t> points;
    std::vector<uint64_t> ours;
    std::vector<uint64_t> theirs;
  };
  internal::Random random(1);
  const std::vector<uint64_t> keys(rows);
  const auto data =
      std::make_shared<Data>(Data{{2 * rows, [&] { return random.Next(); }}, keys, keys});
  const std::vector<const uint32_t*> columns = {&data->points.values[0],
                                                &data->points.values[rows]};
  return {.rows = rows,
          .ours = [=] { Check(EncodeKeys(Curve::kHilbert, columns, 32, data->ours)); },
          .baselines = {{"fast_hilbert",
                         [=] { peer_hilbert(columns[0], columns[1], rows, data->theirs.data()); }}},
          .agree = [=] { return data->ours == data->theirs; }};
}

bool AddCases() {
  for (const RowShape& shape : RowShapes()) {
    if (shape.layout != RowShape::kDense) continue;
    AddCase("encode/" + shape.name, [=] { return Rows(shape, /*encode=*/true); });
    AddCase("decode/" + shape.name, [=] { return Rows(shape, /*encode=*/false); });
  }
  for (const size_t rows : {1, 8, 2048})
    AddCase(absl::StrCat("hilbert/2x32/", rows), [=] { return Hilbert(rows); });
  return true;
}

const bool kAdded = AddCases();

}  // namespace
}  // namespace lakecurve::bench
