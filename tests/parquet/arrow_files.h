// Parquet files in memory, written and read by Arrow's own code.

#ifndef LAKECURVE_TESTS_PARQUET_ARROW_FILES_H_
#define LAKECURVE_TESTS_PARQUET_ARROW_FILES_H_

#include <random>

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "arrow/api.h"
#include "arrow/io/memory.h"
#include "arrow/json/from_string.h"
#include "parquet/arrow/reader.h"
#include "parquet/arrow/writer.h"

namespace lakecurve::testing {

// `rows` is a JSON array of arrays.
inline std::shared_ptr<arrow::Table> TableOf(const arrow::FieldVector& fields,
                                             const std::string& rows) {
  const auto array = arrow::json::ArrayFromJSONString(arrow::struct_(fields), rows).ValueOrDie();
  const auto batch = arrow::RecordBatch::FromStructArray(array).ValueOrDie();
  return arrow::Table::FromRecordBatches({batch}).ValueOrDie();
}

// Columns of int64 called c0, c1 and so on, which do not compress.
inline std::shared_ptr<arrow::Table> NoiseTable(int columns, int64_t rows, uint64_t seed = 1) {
  arrow::FieldVector fields;
  arrow::ArrayVector arrays;
  std::mt19937_64 random(seed);
  for (int c = 0; c < columns; ++c) {
    std::vector<int64_t> values(rows);
    for (int64_t& value : values) value = static_cast<int64_t>(random());
    fields.push_back(arrow::field("c" + std::to_string(c), arrow::int64()));
    arrays.push_back(
        std::make_shared<arrow::Int64Array>(rows, arrow::Buffer::FromVector(std::move(values))));
  }
  return arrow::Table::Make(arrow::schema(fields), arrays);
}

inline std::string FileOf(const arrow::Table& table, int64_t row_group_rows = 1 << 20,
                          const std::shared_ptr<::parquet::ArrowWriterProperties>& properties =
                              ::parquet::default_arrow_writer_properties()) {
  const auto sink = arrow::io::BufferOutputStream::Create().ValueOrDie();
  PARQUET_THROW_NOT_OK(::parquet::arrow::WriteTable(
      table, arrow::default_memory_pool(), sink, row_group_rows,
      ::parquet::WriterProperties::Builder().disable_dictionary()->build(), properties));
  return sink->Finish().ValueOrDie()->ToString();
}

inline std::shared_ptr<arrow::Table> RowsOf(const std::string& file) {
  const auto stream = std::make_shared<arrow::io::BufferReader>(arrow::Buffer::FromString(file));
  const auto reader = ::parquet::arrow::OpenFile(stream, arrow::default_memory_pool()).ValueOrDie();
  return reader->ReadTable().ValueOrDie();
}

}  // namespace lakecurve::testing

#endif  // LAKECURVE_TESTS_PARQUET_ARROW_FILES_H_
