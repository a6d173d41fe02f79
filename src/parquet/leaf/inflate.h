// Decompresses a page into a file, holding little of it at a time. Throws on damaged data.

#ifndef LAKECURVE_SRC_PARQUET_LEAF_INFLATE_H_
#define LAKECURVE_SRC_PARQUET_LEAF_INFLATE_H_

#include <cstdint>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "arrow/util/type_fwd.h"
#include "parquet/leaf/spool.h"

namespace lakecurve::internal {

// All but LZ4, for which Arrow has no stream.
bool CanInflate(arrow::Compression::type codec);

// Appends exactly `size` bytes to `out`. `next` gives the stored bytes part by part, then none.
void Inflate(arrow::Compression::type codec, absl::FunctionRef<std::string_view()> next,
             uint64_t size, SpoolFile& out);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_LEAF_INFLATE_H_
