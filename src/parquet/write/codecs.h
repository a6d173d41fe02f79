// Chooses how each column of a new file is compressed.

#ifndef LAKECURVE_SRC_PARQUET_WRITE_CODECS_H_
#define LAKECURVE_SRC_PARQUET_WRITE_CODECS_H_

#include "absl/status/status.h"
#include "lakecurve/parquet/rewrite.h"
#include "parquet/input/input_traits.h"
#include "parquet/input/table_schema.h"
#include "parquet/properties.h"

namespace lakecurve::internal {

// As the options say, else as in the input, else Snappy. `stored` is `schema` as files name it.
absl::Status SetCodecs(const TableSchema& schema, const ::parquet::SchemaDescriptor& stored,
                       const InputTraits& input, const parquet::RewriteOptions& options,
                       ::parquet::WriterProperties::Builder& builder);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_WRITE_CODECS_H_
