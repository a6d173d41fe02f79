// Reads column chunks whose pages need not fit in memory.
//
// Writers look at a page's size only now and then; pyarrow does so every 1,024 values, so a page of
// photographs takes gigabytes. Arrow would hold it three times. Such a page is decompressed into a
// temporary file instead, and Arrow gets one with the same levels and a reference for each value.

#ifndef LAKECURVE_SRC_PARQUET_INPUT_LARGE_PAGES_H_
#define LAKECURVE_SRC_PARQUET_INPUT_LARGE_PAGES_H_

#include <memory>

#include "arrow/io/type_fwd.h"
#include "parquet/file_reader.h"
#include "parquet/leaf/leaf_reader.h"
#include "parquet/leaf/leaf_source.h"

namespace lakecurve::internal {

// As LeafReader::Of, but for byte arrays in plain pages and dictionaries it holds no page that
// would take much of `limits`. Borrows those and the footer, and reads `file` through `row_group`
// or directly.
std::unique_ptr<LeafReader> OpenChunk(const std::shared_ptr<arrow::io::RandomAccessFile>& file,
                                      const ::parquet::FileMetaData& footer,
                                      ::parquet::RowGroupReader& row_group, int column,
                                      const ScanLimits& limits);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_INPUT_LARGE_PAGES_H_
