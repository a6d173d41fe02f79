// A store's files as the streams that the Parquet library takes.

#ifndef LAKECURVE_SRC_PARQUET_STORE_STREAMS_H_
#define LAKECURVE_SRC_PARQUET_STORE_STREAMS_H_

#include <cstdint>
#include <memory>

#include "arrow/io/type_fwd.h"
#include "lakecurve/parquet/store.h"

namespace lakecurve::internal {

std::shared_ptr<arrow::io::RandomAccessFile> AsArrowFile(parquet::Store::Reader read,
                                                         uint64_t size_bytes);

// Closing the stream does not commit the sink.
std::shared_ptr<arrow::io::OutputStream> AsArrowStream(std::shared_ptr<parquet::Store::Sink> sink);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_STORE_STREAMS_H_
