// What every call reads: Parquet files as one table. They are found at some paths, or described by
// the log of a table format.

#ifndef LAKECURVE_PARQUET_INPUT_H_
#define LAKECURVE_PARQUET_INPUT_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "lakecurve/base/export.h"
#include "lakecurve/column/column.h"
#include "lakecurve/column/name.h"
#include "lakecurve/parquet/resources.h"
#include "lakecurve/parquet/store.h"
#include "lakecurve/prune/filter.h"
#include "lakecurve/prune/statistics.h"

namespace arrow {
class Schema;
}  // namespace arrow

namespace lakecurve::internal {
class InputReader;
struct InputState;
}  // namespace lakecurve::internal

namespace lakecurve::parquet {

// Numbers for the rows of a file: row i, with deleted rows counted, has first + i * step.
struct RowNumbering {
  int64_t first = 0;
  int64_t step = 0;
};

struct InputFile {
  std::string path;  // Starts with the path that the user gave, less any credentials or options.
  uint64_t size_bytes = 0;
  size_t partition = 0;  // A row of Input::partition_values().

  // The rest is what a table's log may say.
  std::optional<uint64_t> row_count;  // Deleted rows included. A footer that differs is an error.
  // By field id, the one value of a column that the file lacks, where that is not null.
  std::map<int, Column> constants;
  // The positions of the rows that are no longer in the table, in any order. It is called on any
  // thread, and only if rows are read.
  std::function<absl::StatusOr<std::vector<int64_t>>()> deleted_rows;
  // By the name of a top-level column of int64, the values of the rows in which it is null or
  // missing. Row ids and commit versions are inherited so.
  std::map<std::string, RowNumbering> inherited;
  int64_t sequence_number = 0;  // For EqualityDeletes.
};

// Files that list deleted rows by some of their values. A row of a target is deleted if one of the
// files with a higher sequence number has a row that equals it in all of `columns`. Null equals
// null, but a null member of a struct is refused.
struct EqualityDeletes {
  // Found as the table's own are, which may have dropped them since. No lists or maps.
  std::shared_ptr<arrow::Schema> columns;
  std::vector<InputFile> files;
  std::vector<size_t> targets;  // Positions in TableDescription::files.
};

// A table as its format describes it. Rows are read in its schema: a column that a file lacks is
// null or constant, and one of a narrower type is widened, at any depth. A value that the schema
// cannot hold exactly is an error.
struct TableDescription {
  std::string name;              // For messages.
  std::shared_ptr<Store> store;  // Null if the paths are local.
  // Of the data files. Columns are found by their field ids (the field metadata "PARQUET:field_id")
  // if they have them, and otherwise by name, in any letter case. BatchSource::schema says how to
  // ask for variants, which must not be shredded, and geometries.
  std::shared_ptr<arrow::Schema> schema;
  // By field id, the names that a column may have in files without ids.
  std::map<int, std::vector<std::string>> stored_names;
  std::vector<InputFile> files;
  // Columns with one value in each file, with a row for each partition.
  std::vector<Field> partition_fields;
  std::vector<Column> partition_values;
  // Adds a column to statistics that have a container for each file. Explain skips by its bounds,
  // so they must be true.
  std::function<absl::Status(const Field&, Statistics&)> add_statistics;
  // Finds a column that has a field id by its first stored name alone, whatever ids a file has.
  bool ignores_stored_ids = false;
  // Applied when rows are read, in as many passes over the targets as the memory budget takes.
  std::vector<EqualityDeletes> equality_deletes;
  // Columns that filters may name and that `schema` leaves out, such as void ones.
  std::vector<std::string> other_columns;
};

// How the files are written, for new ones to be like them.
struct FileSettings {
  std::string codec;  // Of the most bytes, as RewriteOptions names it. Empty if there are no rows.
  std::vector<std::string> bloom_columns;
  bool page_checksums = false;
};

// An SQL filter on partition columns, evaluated as MatchPartitions does.
struct PartitionFilter {
  std::string sql;  // Empty picks all.
  Dialect dialect = Dialect::kAny;
  std::optional<absl::TimeZone> time_zone;
};

// Threads may share one. Footers are read when they are first needed, and what they say is kept for
// later calls, so make a new one if the files change.
class LAKECURVE_EXPORT Input {
 public:
  // Each path is a file or a directory. A directory is searched recursively, skipping names that
  // start with `_` or `.`. Directories called `name=value` are Hive partitions, unless all the
  // paths lie in them. A file that is reached twice is listed once. Fails if a path is missing, if
  // there is no file, if one is part of a Delta, Iceberg or Hudi table or of a Spark stream's
  // output, or if the files differ in their partition columns. Without a `store`, the paths are all
  // local or all URIs.
  static absl::StatusOr<Input> Find(std::span<const std::string> paths,
                                    std::shared_ptr<Store> store = nullptr);

  // Opens no file. Fails if Parquet cannot hold the schema.
  static absl::StatusOr<Input> Of(TableDescription table);

  // The files of the partitions that match. Fails if none does, or if this is a table.
  absl::StatusOr<Input> Where(const PartitionFilter& filter) const;

  // Every column that can be read as values: all but lists and maps, then the partition columns.
  // Where the files store one of those too, the partition stands for both, as in every engine.
  absl::StatusOr<std::vector<Field>> Fields(const Resources& resources = {}) const;

  // The names of the rest: lists, maps, variants and the like.
  absl::StatusOr<std::vector<std::string>> OtherColumns(const Resources& resources = {}) const;

  absl::StatusOr<FileSettings> Settings(const Resources& resources = {}) const;

  // The files that hold a column which the table lacks, as one that was dropped. Fails if a file
  // has a column that cannot be read as the table's. REQUIRES: is_table().
  absl::StatusOr<std::vector<size_t>> FilesWithOtherColumns(const Resources& resources = {}) const;

  bool is_table() const;  // Whether Of made it.
  const std::shared_ptr<Store>& store() const { return store_; }
  // The paths, less any credentials or options, or the table's name.
  std::span<const std::string> roots() const { return roots_; }

  // In the order of the paths, and by name below each. Only a table may have none.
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
  // "year=2013/city=New%20York". Input that is not partitioned has one partition, "", and a table's
  // are all "".
  std::span<const std::string> partition_directories() const { return partition_directories_; }

 private:
  friend class internal::InputReader;

  Input() = default;

  std::shared_ptr<internal::InputState> state_;
  std::shared_ptr<Store> store_;
  std::vector<std::string> roots_;
  std::vector<InputFile> files_;
  std::vector<Field> partition_fields_;
  std::vector<OtherReading> other_readings_;
  std::vector<Column> partition_values_;  // Of the fields, then of the other readings.
  std::vector<std::string> partition_directories_;
};

}  // namespace lakecurve::parquet

#endif  // LAKECURVE_PARQUET_INPUT_H_
