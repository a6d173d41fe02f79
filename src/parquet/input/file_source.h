// Parquet files as a source of leaves.

#ifndef LAKECURVE_SRC_PARQUET_INPUT_FILE_SOURCE_H_
#define LAKECURVE_SRC_PARQUET_INPUT_FILE_SOURCE_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "lakecurve/parquet/input.h"
#include "parquet/footer/file_kind.h"
#include "parquet/input/table_schema.h"
#include "parquet/leaf/leaf_source.h"
#include "parquet/run/job.h"
#include "parquet/types.h"

namespace lakecurve::internal {

struct RowGroupInfo {
  uint32_t file = 0;
  int index = 0;  // In the file.
  uint64_t row_count = 0;
  uint64_t compressed_bytes = 0;
  uint64_t uncompressed_bytes = 0;
  uint64_t page_bytes = 0;  // About what a reader holds: a page and a dictionary for each column.
  int64_t first_page_offset = 0;
  // The number of its first row, if that has the labels of its file's kind.
  std::optional<uint64_t> first_labelled_row;
};

// The values of a leaf that a file does not store: row i has start + i * step.
struct Labels {
  int64_t At(uint64_t row) const { return static_cast<int64_t>(start + row * step); }

  int64_t start = 0;
  int64_t step = 0;
};

// What is kept of the footers; all of each would not fit in memory for a large table.
struct Survey {
  TableSchema schema;
  std::vector<FileKind> kinds;           // In order of their first files.
  std::vector<RowGroupInfo> row_groups;  // Those with rows, in input order.
  std::vector<size_t> kind_of_file;
  // By MatchingPath: each leaf's codec of the most bytes, and the leaves that have a Bloom filter.
  std::map<std::string, ::parquet::Compression::type> codecs;
  std::set<std::string> bloom_leaves;
  std::map<std::pair<size_t, int>, Labels> labels;  // By kind and leaf.
};

// Reads every footer.
absl::StatusOr<Survey> SurveyFiles(const parquet::Input& input, Job& job);

// Borrows all that it is given. A scan keeps one file open.
class FileSource final : public LeafSource {
 public:
  FileSource(const parquet::Input& input, const Survey& survey,
             std::span<const RowGroupInfo> row_groups);

  size_t split_count() const override { return split_ends_.size(); }
  uint64_t row_count() const override { return row_count_; }
  uint64_t scan_bytes() const override { return scan_bytes_; }
  absl::Status Scan(size_t split, std::span<const int> leaves, BatchFiller& out) const override;

  // A split is a run of row groups.
  std::span<const RowGroupInfo> RowGroupsOf(size_t split) const;

 private:
  absl::Status ScanFile(std::span<const RowGroupInfo> row_groups, std::span<const int> leaves,
                        BatchFiller& out) const;

  const parquet::Input& input_;
  const Survey& survey_;
  std::span<const RowGroupInfo> row_groups_;
  std::vector<size_t> split_ends_;
  uint64_t row_count_ = 0;
  uint64_t scan_bytes_ = 0;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_INPUT_FILE_SOURCE_H_
