// Batches for RowEncoder, which its own benchmarks and the peers' share.

#ifndef LAKECURVE_BENCH_ROWS_H_
#define LAKECURVE_BENCH_ROWS_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "columns.h"
#include "lakecurve/encode/row_encoder.h"

namespace lakecurve::bench {

struct RowShape {
  enum Layout { kDense, kSelected, kDictionary, kStringViews };

  std::string name;
  std::vector<Type> types;
  size_t least_size = 4;  // Of strings.
  size_t most_size = 20;
  bool nulls = false;  // A tenth of each column.
  bool descending = false;
  Layout layout = kDense;
};

// The first kPlainShapes are ascending and dense, of int64s and at most one string.
inline constexpr size_t kPlainShapes = 4;
std::vector<RowShape> RowShapes();

class RowBatch {
 public:
  static constexpr size_t kRows = 2048;

  // Values of a fixed width are in `strings` too, each of that size.
  struct Field {
    Type type;
    Strings strings;
    std::vector<uint8_t> validity;  // Empty if there are no nulls.
    std::vector<std::string_view> views;
    ColumnView dense;
  };

  explicit RowBatch(const RowShape& shape);
  RowBatch(const RowBatch&) = delete;
  RowBatch& operator=(const RowBatch&) = delete;

  void Encode();  // Measures too.
  std::vector<Column> Decode() const;
  bool SurvivesDecoding() const;

  const std::vector<Field>& fields() const { return fields_; }
  const std::string& bytes() const { return bytes_; }
  const std::vector<std::string_view>& rows() const { return rows_; }

 private:
  RowEncoder encoder_;
  std::vector<Field> fields_;
  std::vector<uint32_t> picks_;
  std::vector<ColumnView> batch_;
  std::vector<size_t> offsets_;
  std::string bytes_;
  std::vector<std::string_view> rows_;
};

}  // namespace lakecurve::bench

#endif  // LAKECURVE_BENCH_ROWS_H_
