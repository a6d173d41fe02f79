// A file of an object store waits on the local disk until it is whole. So no reader meets a part of
// it, one that is started again costs no request, and the encoder never waits for the network.

#ifndef LAKECURVE_SRC_PARQUET_STORE_STAGED_SINK_H_
#define LAKECURVE_SRC_PARQUET_STORE_STAGED_SINK_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "lakecurve/base/export.h"
#include "lakecurve/parquet/store.h"
#include "parquet/store/local_file.h"

namespace lakecurve::internal {

using Upload = std::function<absl::Status(const LocalFile& file, uint64_t size_bytes)>;

// Commit calls `upload`.
LAKECURVE_EXPORT absl::StatusOr<std::unique_ptr<parquet::Store::Sink>> StagedSink(
    const std::string& spill_directory, Upload upload);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_STORE_STAGED_SINK_H_
