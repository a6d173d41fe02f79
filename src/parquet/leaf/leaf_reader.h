// Decodes Parquet row groups into leaves. Like the Parquet library, it throws on damaged data.

#ifndef LAKECURVE_SRC_PARQUET_LEAF_LEAF_READER_H_
#define LAKECURVE_SRC_PARQUET_LEAF_LEAF_READER_H_

#include <cstddef>
#include <cstdint>
#include <memory>

#include "parquet/leaf/leaf.h"

namespace parquet {
class ColumnDescriptor;
class ColumnReader;
}  // namespace parquet

namespace lakecurve::internal {

class LeafReader {
 public:
  // Reads one column chunk.
  static std::unique_ptr<LeafReader> Of(std::shared_ptr<::parquet::ColumnReader> chunk);
  // Stands in for a top-level column that a file lacks. REQUIRES: that column is optional.
  static std::unique_ptr<LeafReader> OfNulls(const ::parquet::ColumnDescriptor& leaf);
  // Stands in for a column of int64 that counts from `first` by `step`.
  static std::unique_ptr<LeafReader> OfSequence(int64_t first, int64_t step);

  virtual ~LeafReader() = default;

  // Appends exactly `row_count` rows.
  virtual void Read(size_t row_count, LeafBuffer& out) = 0;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_LEAF_LEAF_READER_H_
