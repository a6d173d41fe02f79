// Two ways to encode a row group, which give the same bytes. Like the Parquet library, they throw
// if a write fails.

#ifndef LAKECURVE_SRC_PARQUET_WRITE_ROW_GROUP_H_
#define LAKECURVE_SRC_PARQUET_WRITE_ROW_GROUP_H_

#include <cstdint>
#include <span>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "parquet/column_writer.h"
#include "parquet/run/job.h"
#include "parquet/sort/sorted_stream.h"
#include "parquet/write/leaf_writer.h"

namespace parquet {
class ParquetFileWriter;
}  // namespace parquet

namespace lakecurve::internal {

// The sorted rows [begin, end); see SortedStream::Read for `horizon`. Writing them is aborted once
// a leaf has an unexpected NaN.
struct RowGroupTask {
  SortedStream& rows;
  uint64_t begin;
  uint64_t end;
  uint64_t horizon;
  std::span<LeafWriter> leaves;
  absl::FunctionRef<absl::Status(int leaf, ::parquet::ColumnWriter&)> start_chunk;
  Job& job;
};

// Encodes the columns side by side, on any threads that are idle. Holds all of them until the end.
absl::Status WriteBuffered(const RowGroupTask& task, ::parquet::ParquetFileWriter& file);

// Sorts the rows into a temporary file, and then encodes a column at a time straight into the sink.
// Holds one column's page and dictionary.
absl::Status WriteByColumn(const RowGroupTask& task, const std::string& spill_directory,
                           ::parquet::ParquetFileWriter& file);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_WRITE_ROW_GROUP_H_
