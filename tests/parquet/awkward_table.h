// A table whose rows differ widely in size.

#ifndef LAKECURVE_TESTS_PARQUET_AWKWARD_TABLE_H_
#define LAKECURVE_TESTS_PARQUET_AWKWARD_TABLE_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "arrow/api.h"
#include "base/random.h"
#include "parquet/exception.h"

namespace lakecurve::testing {

// Bytes that do not compress.
inline std::string Noise(size_t size, uint64_t seed) {
  internal::Random random(seed);
  std::string bytes;
  while (bytes.size() < size) {
    const uint64_t word = random.Next();
    bytes.append(reinterpret_cast<const char*>(&word), sizeof(word));
  }
  return bytes.substr(0, size);
}

// `id` counts up, and `key` is a permutation of it. `blob` and `blobs`, a list, are null or tiny
// but in the last `large_rows`. There each has `bytes`, half of which compress.
inline std::shared_ptr<arrow::Table> AwkwardTable(int64_t rows, int64_t large_rows, size_t bytes) {
  arrow::Int64Builder ids;
  arrow::Int64Builder keys;
  arrow::BinaryBuilder blob;
  const auto items = std::make_shared<arrow::BinaryBuilder>();
  arrow::ListBuilder blobs(arrow::default_memory_pool(), items,
                           arrow::list(arrow::field("element", arrow::binary())));
  for (int64_t row = 0; row < rows; ++row) {
    const size_t size = row < rows - large_rows ? 2 : bytes;
    const bool is_null = size == 2 && row % 3 == 0;
    const std::string value = Noise(size / 2, row) + std::string(size / 2, 'x');
    PARQUET_THROW_NOT_OK(ids.Append(row) & keys.Append(row * 7919 % rows));
    PARQUET_THROW_NOT_OK(is_null ? blob.AppendNull() : blob.Append(value));
    PARQUET_THROW_NOT_OK(blobs.Append(!is_null));
    if (is_null) continue;
    PARQUET_THROW_NOT_OK(items->AppendNull());
    PARQUET_THROW_NOT_OK(items->Append(value));
  }
  return arrow::Table::Make(
      arrow::schema({arrow::field("id", arrow::int64()), arrow::field("key", arrow::int64()),
                     arrow::field("blob", arrow::binary()), arrow::field("blobs", blobs.type())}),
      {*ids.Finish(), *keys.Finish(), *blob.Finish(), *blobs.Finish()});
}

}  // namespace lakecurve::testing

#endif  // LAKECURVE_TESTS_PARQUET_AWKWARD_TABLE_H_
