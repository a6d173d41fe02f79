// Hive partitions: directories called `name=value`, whose types every engine infers for itself.

#ifndef LAKECURVE_SRC_PARQUET_INPUT_HIVE_H_
#define LAKECURVE_SRC_PARQUET_INPUT_HIVE_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lakecurve/column/column.h"

namespace lakecurve::internal {

using PartitionText = std::optional<std::string>;  // Null for __HIVE_DEFAULT_PARTITION__.

struct HivePartition {
  // From a path of such directories, outermost first. It may be empty.
  static HivePartition Parse(std::string_view directories);

  friend auto operator<=>(const HivePartition&, const HivePartition&) = default;

  std::vector<std::string> names;
  std::vector<PartitionText> values;
};

// One column as engines may read it. First, as the first type that holds every value, among int64,
// float64, bool, date32, timestamp and string; there NULL is null too. Then, where they differ from
// that: what DuckDB makes of words such as 0x10 and epoch, the first reading as text, and the text
// as it is.
std::vector<Column> ReadingsOfPartitions(std::span<const PartitionText> texts);

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_INPUT_HIVE_H_
