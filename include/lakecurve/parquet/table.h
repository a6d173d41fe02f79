// Reads Parquet files into a Table, for Compare and Advise.
//
// Names are found as FindColumn does, among struct members and partition columns too. A column
// that some files lack is null in them. INT96 is read as a timestamp in microseconds.

#ifndef LAKECURVE_PARQUET_TABLE_H_
#define LAKECURVE_PARQUET_TABLE_H_

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "lakecurve/base/export.h"
#include "lakecurve/parquet/input.h"
#include "lakecurve/parquet/resources.h"
#include "lakecurve/parquet/source.h"
#include "lakecurve/simulate/table.h"

namespace lakecurve::parquet {

struct ReadOptions {
  // Rows are sampled if there are more than this, or than one for each 128 bytes of
  // resources.memory_bytes, or if their values take over a quarter of those; with strings, an
  // eighth.
  uint64_t max_rows = uint64_t{1} << 30;
  uint64_t seed = 0;
  Resources resources;
};

// Reads the named columns and no others, and if need be samples their rows uniformly, the same way
// at any thread count. A column that is named twice is read once. The table records its files, row
// groups, partitions and size.
LAKECURVE_EXPORT absl::StatusOr<Table> ReadTable(const Input& input,
                                                 std::span<const std::string> names,
                                                 const ReadOptions& options = {});

// ReadTable, for the calls that choose the columns themselves. Borrows the input.
class LAKECURVE_EXPORT InputTableReader : public TableReader {
 public:
  explicit InputTableReader(const Input& input, ReadOptions options = {})
      : input_(input), options_(std::move(options)) {}

  absl::StatusOr<std::vector<Field>> Fields() const override;
  absl::StatusOr<std::vector<std::string>> OtherColumns() const override;
  absl::StatusOr<Table> Read(std::span<const std::string> names) const override {
    return ReadTable(input_, names, options_);
  }

 private:
  const Input& input_;
  ReadOptions options_;
};

// The same for record batches, which are sampled within the same limits. They lie in no files, so
// the caller gives their size on disk, or 0.
class LAKECURVE_EXPORT BatchTableReader : public TableReader {
 public:
  BatchTableReader(std::unique_ptr<BatchSource> source, uint64_t size_bytes,
                   ReadOptions options = {})
      : source_(std::move(source)), size_bytes_(size_bytes), options_(std::move(options)) {}

  absl::StatusOr<std::vector<Field>> Fields() const override;
  absl::StatusOr<std::vector<std::string>> OtherColumns() const override;
  absl::StatusOr<Table> Read(std::span<const std::string> names) const override;

 private:
  std::unique_ptr<BatchSource> source_;
  uint64_t size_bytes_;
  ReadOptions options_;
};

}  // namespace lakecurve::parquet

#endif  // LAKECURVE_PARQUET_TABLE_H_
