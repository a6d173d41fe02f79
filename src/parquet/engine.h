// The rewrite of one table or partition:
//
//   sample      read the key columns; fit the key, and edges that cut its order into ranges
//   distribute  read all columns; count the rows in each range, and store them in buckets of ranges
//   cut         choose file and row-group ends from the exact counts
//   write       sort each bucket in the cache, and encode the rows in order
//
// A table that fits in memory takes the same path; its buckets merely never reach the disk.

#ifndef LAKECURVE_SRC_PARQUET_ENGINE_H_
#define LAKECURVE_SRC_PARQUET_ENGINE_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "lakecurve/key/spec.h"
#include "lakecurve/parquet/rewrite.h"
#include "parquet/input/table_schema.h"
#include "parquet/leaf/leaf_source.h"
#include "parquet/run/job.h"
#include "parquet/write/file_format.h"

namespace lakecurve::internal {

// Options that have been checked against a schema. Borrows both.
struct RewritePlan {
  static absl::StatusOr<RewritePlan> Make(const TableSchema& schema, const InputTraits& input,
                                          const parquet::RewriteOptions& options);

  const parquet::RewriteOptions& options;
  FileFormat format;
  KeySpec spec;  // With the schema's names and types.
  std::vector<LeafField> key_fields;
};

struct RewriteTask {
  const LeafSource& source;
  uint64_t stored_bytes = 0;  // The source's size as Parquet, or 0 if unknown.
  parquet::Destination destination;
  uint64_t memory_bytes = 0;
  bool writes_empty_file = false;  // If there are no rows.
  // All that the same budget must serve, if that is more than `source`.
  const LeafSource* whole_source = nullptr;
  std::optional<QueryBoxes> queries;  // For tiles to train on, in place of the spec's.
};

absl::StatusOr<parquet::RewriteResult> RunRewrite(const RewritePlan& plan, const RewriteTask& task,
                                                  Job& job);

// Rewrite(), with the choice of an empty file.
absl::StatusOr<parquet::RewriteResult> RewriteBatches(const parquet::BatchSource& source,
                                                      const parquet::Destination& destination,
                                                      parquet::RewriteOptions options,
                                                      bool writes_empty_file);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_ENGINE_H_
