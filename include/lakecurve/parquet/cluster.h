// Rewrites a table as a directory of clustered Parquet files. Nothing changes but the order.
//
//   absl::StatusOr<Input> input = Input::Find(paths);
//   ClusterOptions options;
//   options.rewrite.spec.columns = {{"day"}, {"customer"}};
//   absl::StatusOr<RewriteResult> result = Cluster(*input, "clustered", options);

#ifndef LAKECURVE_PARQUET_CLUSTER_H_
#define LAKECURVE_PARQUET_CLUSTER_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "lakecurve/base/export.h"
#include "lakecurve/parquet/input.h"
#include "lakecurve/parquet/rewrite.h"
#include "lakecurve/parquet/source.h"

namespace lakecurve::parquet {

struct ClusterOptions {
  // Applies to each Hive partition by itself, the file count included.
  RewriteOptions rewrite;
  // An SQL filter on partition columns. Only the partitions that it picks are written, and with
  // `overwrite`, an earlier output's others stay.
  std::string where;
  // Whether to replace an earlier output of Cluster. Nothing else is ever replaced.
  bool overwrite = false;
  Dialect dialect = Dialect::kAny;  // Of `where`, as is the zone.
  std::optional<absl::TimeZone> time_zone;

  std::shared_ptr<Store> store;  // Of the output. Null if that is a local path or a URI.
};

// Writes `directory`. On a disk it appears whole and synced, or not at all; on an object store it
// is whole once it is marked, as docs/clustering-parquet.md says. Fails before writing if it exists
// and is not empty, if it is, holds or lies inside the input, or if it lies inside a table of
// Delta, Iceberg or Hudi. A table with no rows gives one file with none, which keeps the schema.
LAKECURVE_EXPORT absl::StatusOr<RewriteResult> Cluster(const Input& input,
                                                       const std::string& directory,
                                                       const ClusterOptions& options);

// The same from record batches.
LAKECURVE_EXPORT absl::StatusOr<RewriteResult> Cluster(const BatchSource& source,
                                                       const std::string& directory,
                                                       const ClusterOptions& options);

}  // namespace lakecurve::parquet

#endif  // LAKECURVE_PARQUET_CLUSTER_H_
