// A directory that appears whole or not at all.

#ifndef LAKECURVE_SRC_PARQUET_WRITE_OUTPUT_DIRECTORY_H_
#define LAKECURVE_SRC_PARQUET_WRITE_OUTPUT_DIRECTORY_H_

#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "arrow/filesystem/type_fwd.h"
#include "lakecurve/parquet/rewrite.h"
#include "parquet/input/hive.h"

namespace lakecurve::internal {

// Files go to a hidden sibling of this run's own, which Commit renames. Its marker is locked while
// the run lives, so a later one can tell what a killed run left from the work of a running one.
// Where locks do not reach, one run may take another for dead; that one then fails to commit.
class OutputDirectory {
 public:
  OutputDirectory(std::shared_ptr<arrow::fs::FileSystem> filesystem, std::string path,
                  bool overwrite);
  OutputDirectory(const OutputDirectory&) = delete;
  OutputDirectory& operator=(const OutputDirectory&) = delete;
  // Removes whatever was not committed.
  ~OutputDirectory();

  // An earlier output's partitions are to stay, but for those with these directories.
  void ReplaceOnly(std::span<const std::string> partitions);

  // Gives the files of an earlier output that will stay, relative to it. Fails if the output may
  // not be replaced, if it lies in a table, or if it is, holds or lies in one of `inputs`.
  absl::StatusOr<std::vector<std::string>> Check(std::span<const std::string> inputs) const;

  // Makes staging(), with no data files.
  absl::Status Begin();
  const std::string& staging() const { return staging_; }

  // Fails unless `files` are all still there.
  absl::Status Commit(std::span<const parquet::WrittenFile> files);

 private:
  // Fails if the directory cannot be replaced.
  absl::StatusOr<std::vector<std::string>> FilesToKeep() const;
  absl::Status MakeParents();
  absl::Status RemoveDeadRuns();
  absl::Status Lock(const std::string& directory);
  void Unlock();
  absl::Status Keep(const std::string& file);
  absl::Status Swap();

  const std::shared_ptr<arrow::fs::FileSystem> filesystem_;
  const std::string given_;  // For messages.
  const bool overwrite_;
  const std::string path_;
  const std::string staging_;
  std::set<HivePartition> replaced_;  // Empty for all.
  bool owns_staging_ = false;
  std::vector<std::string> made_parents_;  // Innermost first.
  std::vector<int> locks_;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_WRITE_OUTPUT_DIRECTORY_H_
