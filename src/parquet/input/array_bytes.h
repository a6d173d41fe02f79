// The size of rows in Arrow arrays, were their dictionaries and views resolved.

#ifndef LAKECURVE_SRC_PARQUET_INPUT_ARRAY_BYTES_H_
#define LAKECURVE_SRC_PARQUET_INPUT_ARRAY_BYTES_H_

#include <cstdint>

#include "arrow/array/data.h"

namespace lakecurve::internal {

// Of the rows [begin, end). It reads no further than the offsets and codes that it finds valid.
int64_t ExpandedBytes(const arrow::ArraySpan& array, int64_t begin, int64_t end);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_INPUT_ARRAY_BYTES_H_
