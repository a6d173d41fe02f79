// The Parquet types that Arrow has none for. source.h says how a field asks for one.

#ifndef LAKECURVE_SRC_PARQUET_FOOTER_ANNOTATIONS_H_
#define LAKECURVE_SRC_PARQUET_FOOTER_ANNOTATIONS_H_

#include <memory>

#include "absl/status/statusor.h"
#include "arrow/type_fwd.h"
#include "parquet/schema.h"

namespace lakecurve::internal {

// `schema` with the types that `fields`, from which it was made, ask for. Throws if a node cannot
// have its type.
absl::StatusOr<std::shared_ptr<::parquet::SchemaDescriptor>> Annotated(
    const ::parquet::SchemaDescriptor& schema, const arrow::FieldVector& fields);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_FOOTER_ANNOTATIONS_H_
