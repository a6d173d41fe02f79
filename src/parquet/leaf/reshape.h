// Readers that turn a file's rows into a table's. Like the others, they throw on bad data.

#ifndef LAKECURVE_SRC_PARQUET_LEAF_RESHAPE_H_
#define LAKECURVE_SRC_PARQUET_LEAF_RESHAPE_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "parquet/leaf/conversion.h"
#include "parquet/leaf/leaf_reader.h"

namespace lakecurve::internal {

// How the rows of one leaf become those of another.
struct Reshape {
  static constexpr int kRefused = -1;  // A null where the other leaf allows none.
  static constexpr int kMissing = -2;  // Where the member that the file lacks would be.

  std::vector<int> levels;  // For each definition level, the other leaf's or one of those.
  int repetition = 0;       // Entries of deeper lists are dropped.
  std::optional<Conversion> conversion;  // Unless the member is missing.
  int missing_level = kRefused;          // Of a missing member that has no constant.
};

// `source` reads `from`; both are null for a top-level column that is missing. `constant` is a
// physical value of `to`. Borrows `reshape` and the descriptors.
std::unique_ptr<LeafReader> Reshaped(std::unique_ptr<LeafReader> source,
                                     const ::parquet::ColumnDescriptor* from,
                                     const ::parquet::ColumnDescriptor& to, const Reshape& reshape,
                                     std::optional<std::string> constant);

// Gives row i the value first + i * step where it is null. REQUIRES: a top-level leaf of int64.
std::unique_ptr<LeafReader> WithoutNulls(std::unique_ptr<LeafReader> source, uint64_t first,
                                         uint64_t step);

// Leaves out the rows whose flags are set. Borrows them.
std::unique_ptr<LeafReader> WithoutRows(std::unique_ptr<LeafReader> source,
                                        std::vector<bool>::const_iterator is_deleted);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_LEAF_RESHAPE_H_
