// Finds a file's footer, or says why it has none.

#ifndef LAKECURVE_SRC_PARQUET_FOOTER_READ_FOOTER_H_
#define LAKECURVE_SRC_PARQUET_FOOTER_READ_FOOTER_H_

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "lakecurve/parquet/store.h"
#include "parquet/metadata.h"

namespace lakecurve::internal {

// What is read of a file's end at first. Only a longer footer takes a second read.
inline constexpr uint64_t kTailBytes = 64 << 10;

// The FileMetaData of parquet.thrift. The error names the file, and says whether it is empty,
// truncated, encrypted, a CSV or something else.
absl::StatusOr<std::string> ReadFooter(const parquet::Store::Reader& read,
                                       const parquet::StoredFile& file);

// Also fails if its row counts disagree, or if the rows cannot be read from this file alone.
absl::StatusOr<std::shared_ptr<::parquet::FileMetaData>> ParseFooter(std::string_view footer,
                                                                     const std::string& path);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_FOOTER_READ_FOOTER_H_
