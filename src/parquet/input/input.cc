#include "lakecurve/parquet/input.h"

#include <algorithm>
#include <map>
#include <set>
#include <string_view>
#include <utility>

#include "absl/strings/str_join.h"
#include "arrow/filesystem/filesystem.h"
#include "base/status.h"
#include "parquet/input/hive.h"
#include "parquet/run/errors.h"
#include "parquet/store/paths.h"
#include "parquet/store/table_formats.h"

namespace lakecurve::internal {
namespace {

using arrow::fs::FileInfo;
using arrow::fs::FileSystem;

constexpr int kMaxDirectoryDepth = 100;

// As in Spark, the directories of a partition column such as _day are not.
bool IsHidden(const FileInfo& entry) {
  const std::string name = entry.base_name();
  return name.starts_with('.') ||
         (name.starts_with('_') && !(entry.IsDirectory() && IsPartitionDirectory(name)));
}

struct FoundFile {
  FileInfo info;
  std::vector<std::string> partition;  // Its `name=value` directories, outermost first.
};

class Finder {
 public:
  explicit Finder(FileSystem& filesystem) : filesystem_(filesystem), tables_(filesystem) {}

  absl::Status Add(const FileInfo& entry, std::vector<std::string> partition, int depth = 0) {
    const std::string canonical = CanonicalPath(filesystem_, entry.path());
    if (!seen_.insert(canonical).second) return absl::OkStatus();
    LAKECURVE_RETURN_IF_ERROR(
        tables_.Check(entry.IsDirectory() ? canonical : ParentPath(canonical)));
    if (!entry.IsDirectory()) {
      if (!entry.IsFile()) return Invalid(entry.path(), " is not a regular file");
      files_.push_back({entry, std::move(partition)});
      return absl::OkStatus();
    }
    if (depth > kMaxDirectoryDepth) {
      return Invalid(entry.path(), " lies more than ", kMaxDirectoryDepth, " directories deep");
    }
    LAKECURVE_ASSIGN_OR_RETURN(const auto children, List(filesystem_, entry.path()));
    for (const FileInfo& child : children) {
      const std::string name = child.base_name();
      if (IsHidden(child)) continue;
      std::vector<std::string> inner = partition;
      if (child.IsDirectory() && IsPartitionDirectory(name)) inner.push_back(name);
      LAKECURVE_RETURN_IF_ERROR(Add(child, std::move(inner), depth + 1));
    }
    return absl::OkStatus();
  }

  const std::vector<FoundFile>& files() const { return files_; }

 private:
  FileSystem& filesystem_;
  TableGuard tables_;
  std::set<std::string> seen_;
  std::vector<FoundFile> files_;
};

// A shell expands table/*/ to paths that hold the partitions, so those that tell the roots apart
// count as partitions too.
std::vector<std::string> PartitionOfRoot(std::string_view directory, std::string_view common) {
  std::vector<std::string> partition;
  for (; directory.size() > common.size(); directory = ParentPath(directory)) {
    const std::string_view name = BaseName(directory);
    if (IsPartitionDirectory(name)) partition.emplace(partition.begin(), name);
  }
  return partition;
}

absl::StatusOr<std::vector<FoundFile>> FindFiles(FileSystem& filesystem,
                                                 std::span<const std::string> paths) {
  std::vector<FileInfo> roots;
  std::vector<std::string> directories;
  for (const std::string& path : paths) {
    if (path.empty()) return Invalid("an input path is empty");
    LAKECURVE_RETURN_IF_ERROR(CheckNotUri(path));
    LAKECURVE_ASSIGN_OR_RETURN(const FileInfo root, FromArrow(filesystem.GetFileInfo(path)));
    if (root.type() == arrow::fs::FileType::NotFound) {
      return absl::NotFoundError(Cat(path, ": no such file or directory"));
    }
    roots.push_back(root);
    directories.push_back(CanonicalPath(
        filesystem,
        root.IsDirectory() ? path : JoinPath(ParentPath(path), IsLocal(filesystem) ? "." : "")));
  }
  std::string_view common = directories.front();
  for (const std::string& directory : directories) {
    while (!common.empty() && !PathHolds(common, directory)) common = ParentPath(common);
  }
  Finder finder(filesystem);
  for (size_t i = 0; i < roots.size(); ++i) {
    LAKECURVE_RETURN_IF_ERROR(finder.Add(roots[i], PartitionOfRoot(directories[i], common)));
  }
  if (finder.files().empty()) {
    return absl::NotFoundError(
        Cat("no Parquet files in ", paths.front(), " (names that start with _ or . are skipped)"));
  }
  return finder.files();
}

}  // namespace
}  // namespace lakecurve::internal

namespace lakecurve::parquet {

absl::StatusOr<Input> Input::Find(std::span<const std::string> paths, const InputOptions& options) {
  if (paths.empty()) return internal::Invalid("no input was given");
  Input input;
  input.filesystem_ = internal::OrLocal(options.filesystem);
  input.roots_.assign(paths.begin(), paths.end());
  LAKECURVE_ASSIGN_OR_RETURN(const auto found, internal::FindFiles(*input.filesystem_, paths));

  const auto parse = [](const internal::FoundFile& file) {
    return internal::HivePartition::Parse(absl::StrJoin(file.partition, "/"));
  };
  const std::vector<std::string> names = parse(found.front()).names;
  std::map<internal::HivePartition, size_t> numbers;
  std::vector<std::vector<internal::PartitionText>> texts(names.size());
  for (const internal::FoundFile& file : found) {
    const internal::HivePartition partition = parse(file);
    if (partition.names != names) {
      return internal::Invalid(file.info.path(), " is partitioned by (",
                               absl::StrJoin(partition.names, ", "), ") but ",
                               found.front().info.path(), " by (", absl::StrJoin(names, ", "), ")");
    }
    const auto [number, is_new] = numbers.emplace(partition, numbers.size());
    if (is_new) {
      for (size_t i = 0; i < names.size(); ++i) texts[i].push_back(partition.values[i]);
      input.partition_directories_.push_back(absl::StrJoin(file.partition, "/"));
    }
    input.files_.push_back({.path = file.info.path(),
                            .size_bytes = static_cast<uint64_t>(file.info.size()),
                            .partition = number->second});
  }
  std::vector<Column> other_values;
  for (size_t i = 0; i < names.size(); ++i) {
    std::vector<Column> readings = internal::ReadingsOfPartitions(texts[i]);
    const std::string name = JoinColumnName({&names[i], 1});
    input.partition_fields_.push_back({name, readings[0].type()});
    input.partition_values_.push_back(std::move(readings[0]));
    for (size_t r = 1; r < readings.size(); ++r) {
      // No column's name has a colon outside quotes.
      input.other_readings_.push_back(
          {name, {internal::Cat(name, ":text", r), readings[r].type()}});
      other_values.push_back(std::move(readings[r]));
    }
  }
  std::ranges::move(other_values, std::back_inserter(input.partition_values_));
  return input;
}

absl::StatusOr<Input> Input::Where(const PartitionFilter& filter) const {
  if (filter.sql.empty()) return *this;
  if (partition_fields_.empty()) {
    return internal::Invalid(
        "a filter picks partitions, but the input has no Hive partition columns");
  }
  LAKECURVE_ASSIGN_OR_RETURN(const Predicate predicate,
                             Predicate::Parse(filter.sql, filter.dialect));
  const absl::StatusOr<std::vector<uint8_t>> matches =
      MatchPartitions(predicate, partition_fields_, ViewsOf(partition_values_),
                      {.time_zone = filter.time_zone, .other_readings = other_readings_});
  LAKECURVE_RETURN_IF_ERROR(
      internal::WithContext("the filter may use only partition columns", matches.status()));

  Input chosen = *this;
  chosen.partition_directories_.clear();
  std::vector<uint32_t> partitions;
  for (uint32_t i = 0; i < matches->size(); ++i) {
    if ((*matches)[i] == 0) continue;
    partitions.push_back(i);
    chosen.partition_directories_.push_back(partition_directories_[i]);
  }
  if (partitions.empty()) {
    return absl::NotFoundError(internal::Cat("no partition matches ", filter.sql));
  }
  for (Column& column : chosen.partition_values_) {
    column = Column::CopyOf(column.view().Select(partitions));
  }
  std::erase_if(chosen.files_,
                [&](const InputFile& file) { return (*matches)[file.partition] == 0; });
  for (InputFile& file : chosen.files_) {
    file.partition = std::ranges::lower_bound(partitions, file.partition) - partitions.begin();
  }
  return chosen;
}

}  // namespace lakecurve::parquet
