// Where Cluster's files go, and how they come to be its output.

#ifndef LAKECURVE_SRC_PARQUET_WRITE_OUTPUT_DIRECTORY_H_
#define LAKECURVE_SRC_PARQUET_WRITE_OUTPUT_DIRECTORY_H_

#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "lakecurve/parquet/rewrite.h"
#include "lakecurve/parquet/store.h"
#include "parquet/input/hive.h"

namespace lakecurve::internal {

// The rules for what may be replaced. Its destructor removes whatever was not committed.
class OutputDirectory {
 public:
  OutputDirectory(const OutputDirectory&) = delete;
  OutputDirectory& operator=(const OutputDirectory&) = delete;
  virtual ~OutputDirectory() = default;

  // An earlier output's partitions are to stay, but for those with these directories.
  void ReplaceOnly(std::span<const std::string> partitions);

  // Fails if the output is, holds or lies in `input`, a path on `store`.
  virtual absl::Status CheckApartFrom(const parquet::Store& store, const std::string& input) const;

  // Says whether files of an earlier output will stay. Fails if the output may not be replaced, or
  // if it lies in a table.
  absl::StatusOr<bool> Check();

  // Gives the place for the new files. Partitions go below its directory.
  virtual absl::StatusOr<parquet::Destination> Begin() = 0;

  // Gives `files` their last paths. Fails unless they are all still there.
  virtual absl::Status Commit(std::span<parquet::WrittenFile> files) = 0;

 protected:
  OutputDirectory(std::shared_ptr<parquet::Store> store, std::string path, bool overwrite);

  // The files of an earlier output that will stay, relative to it. Fails if it cannot be replaced.
  virtual absl::StatusOr<std::vector<std::string>> FilesToKeep() = 0;

  // The same, given all that the directory holds. The names of directories end in a slash.
  absl::StatusOr<std::vector<std::string>> KeptAmong(std::span<const std::string> entries) const;

  // Fails unless a directory that is not empty may be replaced.
  absl::Status CheckReplaceable(bool is_ours) const;

  absl::Status NotEmpty(std::string_view reason) const;
  absl::Status Disturbed() const;

  const std::shared_ptr<parquet::Store> store_;
  const std::string given_;
  const std::string canonical_;
  const bool overwrite_;
  std::set<HivePartition> replaced_;  // Empty for all.
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_WRITE_OUTPUT_DIRECTORY_H_
