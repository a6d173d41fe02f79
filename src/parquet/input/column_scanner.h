// Scans named columns, which are leaves or partition columns, one row group at a time.

#ifndef LAKECURVE_SRC_PARQUET_INPUT_COLUMN_SCANNER_H_
#define LAKECURVE_SRC_PARQUET_INPUT_COLUMN_SCANNER_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "parquet/input/file_source.h"

namespace lakecurve::internal {

// Borrows the reader and its survey. Threads may scan at once.
class ColumnScanner {
 public:
  using Visit = absl::FunctionRef<absl::Status(size_t row_group, uint64_t first_row, Batch)>;

  static absl::StatusOr<ColumnScanner> Make(const InputReader& reader, const Survey& survey,
                                            std::span<const std::string> names,
                                            std::span<const Type> types = {});

  // Batches never span row groups. `first_row` counts from the start of the input.
  absl::Status Scan(size_t split, const ScanLimits& limits, Visit visit) const;

  const FileSource& source() const { return *source_; }
  const std::vector<Field>& fields() const { return fields_; }

 private:
  struct Place {
    const Column* partition_values;  // Null for a leaf.
    size_t index;                    // In leaf_fields_.
  };

  ColumnScanner(const InputReader& reader, const Survey& survey);

  absl::Status VisitSlice(Batch views, size_t begin, size_t count, size_t group, uint64_t row,
                          Visit visit) const;

  const parquet::Input& input_;
  const Survey& survey_;
  std::unique_ptr<FileSource> source_;
  std::vector<uint64_t> first_rows_ = {0};  // Of each row group, and one past the last.
  std::vector<Field> fields_;
  std::vector<Place> places_;
  std::vector<LeafField> leaf_fields_;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_INPUT_COLUMN_SCANNER_H_
