// Finds the Parquet files, and the Hive partitions, that a user means by some paths.

#ifndef LAKECURVE_PARQUET_INPUT_H_
#define LAKECURVE_PARQUET_INPUT_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "lakecurve/base/export.h"
#include "lakecurve/column/column.h"
#include "lakecurve/column/name.h"
#include "lakecurve/prune/filter.h"

namespace arrow::fs {
class FileSystem;
}  // namespace arrow::fs

namespace lakecurve::parquet {

struct InputOptions {
  std::shared_ptr<arrow::fs::FileSystem> filesystem;  // Null for the local one.
};

struct InputFile {
  std::string path;  // Starts with the path that the user gave.
  uint64_t size_bytes = 0;
  size_t partition = 0;  // A row of Input::partition_values().
};

// An SQL filter on partition columns, evaluated as MatchPartitions does.
struct PartitionFilter {
  std::string sql;  // Empty picks all.
  Dialect dialect = Dialect::kAny;
  std::optional<absl::TimeZone> time_zone;
};

// A list of files; none has been opened yet. Immutable: threads may share one.
class LAKECURVE_EXPORT Input {
 public:
  // Each path is a file or a directory. A directory is searched recursively, skipping names that
  // start with `_` or `.`. Directories called `name=value` are Hive partitions, unless all the
  // paths lie in them. A file that is reached twice is listed once. Fails if a path is missing, if
  // there is no file, if one is part of a Delta, Iceberg or Hudi table or of a Spark stream's
  // output, or if the files differ in their partition columns.
  static absl::StatusOr<Input> Find(std::span<const std::string> paths,
                                    const InputOptions& options = {});

  // The files of the partitions that match. Fails if none does.
  absl::StatusOr<Input> Where(const PartitionFilter& filter) const;

  const std::shared_ptr<arrow::fs::FileSystem>& filesystem() const { return filesystem_; }
  std::span<const std::string> roots() const { return roots_; }  // The paths as given.

  // In the order of the paths, and by name below each. Never empty.
  std::span<const InputFile> files() const { return files_; }

  // The partition columns, outermost first. Each has the first type that holds all its values, of
  // int64, float64, bool, date32, timestamp and string. __HIVE_DEFAULT_PARTITION__ and NULL are
  // null.
  std::span<const Field> partition_fields() const { return partition_fields_; }

  // A column for each partition field, with a row for each partition.
  std::span<const Column> partition_values() const {
    return std::span(partition_values_).first(partition_fields_.size());
  }

  // What else an engine may take those columns for. The last of each is its text as it is spelt.
  std::span<const OtherReading> other_readings() const { return other_readings_; }
  std::span<const Column> other_values() const {
    return std::span(partition_values_).subspan(partition_fields_.size());
  }

  // Each partition's relative directory as the input spells it, such as
  // "year=2013/city=New%20York". Input that is not partitioned has one partition, "".
  std::span<const std::string> partition_directories() const { return partition_directories_; }

 private:
  Input() = default;

  std::shared_ptr<arrow::fs::FileSystem> filesystem_;
  std::vector<std::string> roots_;
  std::vector<InputFile> files_;
  std::vector<Field> partition_fields_;
  std::vector<OtherReading> other_readings_;
  std::vector<Column> partition_values_;  // Of the fields, then of the other readings.
  std::vector<std::string> partition_directories_;
};

}  // namespace lakecurve::parquet

#endif  // LAKECURVE_PARQUET_INPUT_H_
