// A local directory that appears whole or not at all.

#ifndef LAKECURVE_SRC_PARQUET_WRITE_OUTPUT_ON_DISK_H_
#define LAKECURVE_SRC_PARQUET_WRITE_OUTPUT_ON_DISK_H_

#include <span>
#include <string>
#include <vector>

#include "parquet/store/local_file.h"
#include "parquet/write/output_directory.h"

namespace lakecurve::internal {

// Files go to a hidden sibling of this run's own, which Commit renames. Its marker is locked while
// the run lives, so a later one can tell what a killed run left from the work of a running one.
// Where locks do not reach, one run may take another for dead; that one then fails to commit.
class OutputOnDisk final : public OutputDirectory {
 public:
  OutputOnDisk(std::string path, bool overwrite);
  ~OutputOnDisk() override;

  absl::Status CheckApartFrom(const parquet::Store& store, const std::string& input) const override;
  absl::StatusOr<parquet::Destination> Begin() override;
  absl::Status Commit(std::span<parquet::WrittenFile> files) override;

 private:
  absl::StatusOr<std::vector<std::string>> FilesToKeep() override;
  absl::Status MakeParents();
  absl::Status RemoveDeadRuns();
  absl::Status Lock(const std::string& directory);
  absl::Status Keep(const std::string& file);
  absl::Status Swap();

  const std::string staging_;
  bool owns_staging_ = false;
  std::vector<std::string> made_parents_;  // Innermost first.
  std::vector<LocalFile> locks_;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_WRITE_OUTPUT_ON_DISK_H_
