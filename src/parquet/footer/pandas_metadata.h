// The footer key "pandas", which says what each column is to pandas and which are its index.

#ifndef LAKECURVE_SRC_PARQUET_FOOTER_PANDAS_METADATA_H_
#define LAKECURVE_SRC_PARQUET_FOOTER_PANDAS_METADATA_H_

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "parquet/footer/categories.h"
#include "parquet/footer/file_kind.h"

namespace lakecurve::internal {

// A level of the index that no column holds: row i has the label start + i * step.
struct RangeLevel {
  int64_t start = 0;
  int64_t step = 1;
  uint64_t size = 0;        // pandas ignores it beside any other number of rows.
  size_t position = 0;      // Among the levels.
  std::string column;       // The one in which pandas would store it.
  bool is_default = false;  // The only level, nameless, from 0 and by 1: it only numbers the rows.
};

// All have one size. Fails if the key may describe some but cannot be read.
absl::StatusOr<std::vector<RangeLevel>> RangeLevelsOf(const FileKind& kind);

// Makes the kind's key say that a level is stored, as range.column, or that it has none unstored.
void StoreRangeLevel(const RangeLevel& range, FileKind& kind);
void DropRangeLevels(FileKind& kind);

bool IsPandasMetadata(const std::string& text);

// Describes the columns of all the files. Fails if they have different indexes.
// REQUIRES: some kind has the key, IsPandasMetadata of each that has, and every range is a default.
absl::StatusOr<std::string> MergePandasMetadata(std::span<const FileKind> kinds,
                                                const ::parquet::SchemaDescriptor& schema,
                                                const CategoryColumns& categories);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_FOOTER_PANDAS_METADATA_H_
