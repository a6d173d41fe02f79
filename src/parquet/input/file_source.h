// Parquet files as a source of leaves.

#ifndef LAKECURVE_SRC_PARQUET_INPUT_FILE_SOURCE_H_
#define LAKECURVE_SRC_PARQUET_INPUT_FILE_SOURCE_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "parquet/input/reader.h"
#include "parquet/input/survey.h"
#include "parquet/leaf/leaf_source.h"

namespace lakecurve::internal {

// Borrows all that it is given. A scan keeps one file open.
class FileSource final : public LeafSource {
 public:
  FileSource(const InputReader& reader, const Survey& survey,
             std::span<const RowGroupInfo> row_groups);

  size_t split_count() const override { return split_ends_.size(); }
  uint64_t row_count() const override { return row_count_; }
  uint64_t scan_bytes() const override { return scan_bytes_ + reader_.open_file_bytes(); }
  absl::Status Scan(size_t split, std::span<const int> leaves, BatchFiller& out) const override;

  // A split is a run of row groups.
  std::span<const RowGroupInfo> RowGroupsOf(size_t split) const;

 private:
  // An open file, and its leaf for each of those that are read, or -1.
  struct File {
    OpenFile open;
    std::vector<int> columns;
  };

  // REQUIRES: the row groups are of one file.
  absl::StatusOr<File> Open(std::span<const RowGroupInfo> row_groups, std::span<const int> leaves,
                            const InputReader::Plan& plan) const;
  // One for all splits, so that it reaches past the end of each.
  absl::StatusOr<InputReader::Plan> PlanFor(std::span<const int> leaves) const;
  absl::Status AddToPlan(std::span<const int> leaves, ReadPlan& plan) const;
  std::unique_ptr<LeafReader> AsWanted(std::unique_ptr<LeafReader> stored, const RowGroupInfo& info,
                                       int leaf, int column) const;

  const InputReader& reader_;
  const Survey& survey_;
  std::span<const RowGroupInfo> row_groups_;
  std::vector<size_t> split_ends_;
  uint64_t row_count_ = 0;
  uint64_t scan_bytes_ = 0;

  mutable std::mutex mutex_;  // Guards the rest.
  mutable std::map<std::vector<int>, InputReader::Plan> plans_;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_INPUT_FILE_SOURCE_H_
