// Spark's own schema of a file, which it trusts over Parquet's.

#ifndef LAKECURVE_SRC_PARQUET_FOOTER_SPARK_METADATA_H_
#define LAKECURVE_SRC_PARQUET_FOOTER_SPARK_METADATA_H_

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "parquet/footer/file_kind.h"

namespace lakecurve::internal {

// Early versions of Spark wrote something else than JSON.
bool IsSparkSchema(const std::string& text);

// Describes the columns of `schema`, or is nothing if some are in no file of Spark's. Fails if the
// files differ in a column's type, or if a type that Parquet does not state would be lost.
// REQUIRES: IsSparkSchema of each kind that has the key.
absl::StatusOr<std::optional<std::string>> MergeSparkSchemas(
    std::span<const FileKind> kinds, const ::parquet::SchemaDescriptor& schema);

// Spark 4.0 marks a variant nowhere else.
std::vector<OpaqueColumn> SparkVariants(const FileKind& kind);

// The paths of strings that do not compare as bytes.
std::vector<std::vector<std::string>> CollatedColumns(const FileKind& kind);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_FOOTER_SPARK_METADATA_H_
