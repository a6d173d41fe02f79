// Opens one Parquet file.

#ifndef LAKECURVE_SRC_PARQUET_INPUT_OPEN_H_
#define LAKECURVE_SRC_PARQUET_INPUT_OPEN_H_

#include <cstddef>
#include <memory>

#include "absl/status/statusor.h"
#include "lakecurve/parquet/input.h"
#include "parquet/file_reader.h"

namespace lakecurve::internal {

// Opens input.files()[file] and reads its footer, unless `footer` is one read earlier. The error
// names the file and says whether it is empty, truncated, encrypted, a CSV or something else. The
// reader holds a file descriptor until it is destroyed, and its calls throw: see Catching.
absl::StatusOr<std::unique_ptr<::parquet::ParquetFileReader>> OpenParquet(
    const parquet::Input& input, size_t file,
    std::shared_ptr<::parquet::FileMetaData> footer = nullptr);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_INPUT_OPEN_H_
