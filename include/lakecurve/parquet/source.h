// Rows for the rewrite engine, from anywhere that gives Arrow record batches.

#ifndef LAKECURVE_PARQUET_SOURCE_H_
#define LAKECURVE_PARQUET_SOURCE_H_

#include <cstddef>
#include <memory>
#include <span>

#include "absl/status/statusor.h"
#include "lakecurve/base/export.h"

namespace arrow {
class RecordBatchReader;
class Schema;
class Table;
}  // namespace arrow

namespace lakecurve::parquet {

// A table in splits, such as its files, each of which can be read again and again. The engine reads
// any dictionaries, the key columns, then all columns. It calls Open from its own threads, several
// at once.
class LAKECURVE_EXPORT BatchSource {
 public:
  virtual ~BatchSource() = default;

  // The written files take from it their types, nullability, field ids (the field metadata
  // "PARQUET:field_id") and footer keys (the schema's metadata).
  //
  // The field metadata "lakecurve:type" asks for a type that Arrow lacks: "variant" for a struct of
  // the binaries `metadata` and `value`, and "geometry" or "geography" for a binary of WKB. Those
  // two may have a "lakecurve:crs", and the last "lakecurve:edges", such as "karney".
  virtual std::shared_ptr<arrow::Schema> schema() const = 0;

  // At most 2^24. Splits are the unit of parallel reading.
  virtual size_t split_count() const = 0;

  // Reads the given top-level columns, which are ascending positions in schema() and never none,
  // with the types that they have there. Every reading of a split must give the same rows in the
  // same order. Batches may have any size, but they are not counted in the memory budget.
  virtual absl::StatusOr<std::shared_ptr<arrow::RecordBatchReader>> Open(
      size_t split, std::span<const int> columns) const = 0;
};

// A source over a table in memory, which it does not copy.
LAKECURVE_EXPORT std::unique_ptr<BatchSource> TableSource(std::shared_ptr<arrow::Table> table);

}  // namespace lakecurve::parquet

#endif  // LAKECURVE_PARQUET_SOURCE_H_
