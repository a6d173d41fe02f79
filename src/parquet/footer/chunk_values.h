// Reads a column chunk's values, without its nulls or its nesting.

#ifndef LAKECURVE_SRC_PARQUET_FOOTER_CHUNK_VALUES_H_
#define LAKECURVE_SRC_PARQUET_FOOTER_CHUNK_VALUES_H_

#include <array>
#include <cstdint>
#include <span>

#include "parquet/column_reader.h"

namespace lakecurve::internal {

// Stops at the first value for which `test` is true. Throws as the reader does.
template <typename DType, typename Test>
bool AnyValue(::parquet::ColumnReader& chunk, Test test) {
  constexpr int kStep = 1024;
  std::array<int16_t, kStep> definitions;
  std::array<int16_t, kStep> repetitions;
  std::array<typename DType::c_type, kStep> values;
  auto& typed = static_cast<::parquet::TypedColumnReader<DType>&>(chunk);
  for (int64_t count = 0;
       typed.ReadBatch(kStep, definitions.data(), repetitions.data(), values.data(), &count) > 0;) {
    for (const auto& value : std::span(values).first(count)) {
      if (test(value)) return true;
    }
  }
  return false;
}

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_FOOTER_CHUNK_VALUES_H_
