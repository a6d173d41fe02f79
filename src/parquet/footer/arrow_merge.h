// One Arrow schema for the rows of several files.

#ifndef LAKECURVE_SRC_PARQUET_FOOTER_ARROW_MERGE_H_
#define LAKECURVE_SRC_PARQUET_FOOTER_ARROW_MERGE_H_

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "arrow/type_fwd.h"
#include "parquet/footer/categories.h"
#include "parquet/footer/file_kind.h"

namespace lakecurve::internal {

// A field for each column of `schema`, or none if no kind has any. Where the files differ only in
// how values lie in memory, it takes a type that holds them all. Where they differ in what values
// mean, as by a time zone or an extension type, it fails.
absl::StatusOr<arrow::FieldVector> MergeArrowFields(std::span<const FileKind> kinds,
                                                    const ::parquet::SchemaDescriptor& schema,
                                                    const CategoryColumns& categories,
                                                    std::vector<std::string>& warnings);

// The values of a polars Enum, which point into the field. None for any other.
std::vector<std::string_view> EnumValuesOf(const arrow::Field& field);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_FOOTER_ARROW_MERGE_H_
