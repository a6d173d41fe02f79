#include "parquet/input/read.h"

#include <algorithm>
#include <utility>

#include "absl/numeric/int128.h"
#include "base/random.h"
#include "base/status.h"
#include "column/block.h"
#include "parquet/input/column_scanner.h"
#include "parquet/run/errors.h"
#include "parquet/run/job.h"

namespace lakecurve::internal {
namespace {

// Cuts the rows into `kept` equal strata and picks one at random from each. That gives an exact
// count, and lets threads find their picks without knowing the others'.
class StratifiedSample {
 public:
  StratifiedSample(uint64_t total, uint64_t kept, uint64_t seed)
      : total_(total), kept_(kept), random_(seed) {}

  // The picks among `count` rows, counted from `first_row`.
  std::vector<uint32_t> Picks(uint64_t first_row, size_t count) const {
    std::vector<uint32_t> picks;
    for (uint64_t stratum = Scale(first_row, kept_, total_); stratum < kept_; ++stratum) {
      const uint64_t begin = Scale(stratum, total_, kept_);
      const uint64_t row =
          begin + random_.At(stratum) % (Scale(stratum + 1, total_, kept_) - begin);
      if (row >= first_row + count) break;
      if (row >= first_row) picks.push_back(row - first_row);
    }
    return picks;
  }

 private:
  static uint64_t Scale(uint64_t x, uint64_t times, uint64_t over) {
    return static_cast<uint64_t>(absl::uint128{x} * times / over);
  }

  uint64_t total_;
  uint64_t kept_;
  Random random_;
};

// Measures the first rows of a few splits, since encodings hide the size of strings.
absl::StatusOr<uint64_t> EstimateRowBytes(const ColumnScanner& scanner) {
  constexpr size_t kProbes = 8;
  const size_t splits = scanner.source().split_count();
  const bool has_strings = std::ranges::any_of(
      scanner.fields(), [](const Field& field) { return field.type.is_variable_width(); });
  uint64_t fixed_bytes = 0;
  for (const Field& field : scanner.fields()) fixed_bytes += field.type.byte_width() + 1;
  if (!has_strings || splits == 0) return fixed_bytes;

  uint64_t bytes = 0;
  uint64_t rows = 0;
  for (size_t split = 0; split < splits; split += (splits + kProbes - 1) / kProbes) {
    absl::Status status = scanner.Scan(split, {}, [&](size_t, uint64_t, Batch batch) {
      for (const ColumnView& column : batch) bytes += Column::CopyOf(column).memory_bytes();
      rows += batch.front().size();
      return absl::CancelledError();
    });
    if (!absl::IsCancelled(status)) return status;
  }
  return bytes / rows;
}

void AppendPicks(Batch batch, std::span<const uint32_t> picks, std::vector<Column>& columns) {
  std::vector<uint32_t> composed(picks.size());
  for (size_t i = 0; i < batch.size(); ++i) columns[i].Append(Reselect(batch[i], picks, composed));
}

absl::Status ReadRows(const parquet::Input& input, std::span<const std::string> names,
                      const parquet::ReadOptions& options, Job& job, parquet::InputRows& rows) {
  const InputReader reader(input, options.resources.memory_bytes, Need::kParts);
  LAKECURVE_ASSIGN_OR_RETURN(const Survey* survey, SurveyOf(reader, job));
  LAKECURVE_ASSIGN_OR_RETURN(const auto scanner, ColumnScanner::Make(reader, *survey, names));
  LAKECURVE_ASSIGN_OR_RETURN(const uint64_t row_bytes, EstimateRowBytes(scanner));
  rows.fields = scanner.fields();
  for (const Field& field : rows.fields) rows.columns.emplace_back(field.type);
  for (const RowGroupInfo& info : survey->row_groups) {
    rows.row_groups.push_back({info.file, info.row_count, info.compressed_bytes});
  }
  rows.total_rows = scanner.source().row_count();
  const uint64_t kept = std::max<uint64_t>(
      1, std::min(options.max_rows, options.resources.memory_bytes / 3 / (row_bytes + 32)));
  rows.sampled = kept < rows.total_rows;
  const StratifiedSample sample(rows.total_rows, kept, options.seed);

  job.StartStage("reading", rows.total_rows);
  std::vector<std::vector<Column>> parts(scanner.source().split_count(), rows.columns);
  LAKECURVE_RETURN_IF_ERROR(job.ForEach(parts.size(), kMaxOpenFiles, [&](size_t split, size_t) {
    return scanner.Scan(split, {}, [&](size_t group, uint64_t first_row, Batch batch) {
      const size_t count = batch.front().size();
      if (rows.sampled) {
        const std::vector<uint32_t> picks = sample.Picks(first_row, count);
        if (!picks.empty()) AppendPicks(batch, picks, parts[split]);
        rows.row_groups[group].rows_kept += picks.size();
      } else {
        for (size_t i = 0; i < batch.size(); ++i) parts[split][i].Append(batch[i]);
        rows.row_groups[group].rows_kept += count;
      }
      return job.Advance(count);
    });
  }));
  return job.ForEach(rows.columns.size(), [&](size_t i) {
    for (std::vector<Column>& part : parts)
      rows.columns[i].Append(Column(std::move(part[i])).view());
    return absl::OkStatus();
  });
}

}  // namespace
}  // namespace lakecurve::internal

namespace lakecurve::parquet {

absl::StatusOr<InputRows> ReadColumns(const Input& input, std::span<const std::string> names,
                                      const ReadOptions& options) {
  if (names.empty()) return internal::Invalid("no columns to read");
  InputRows rows;
  LAKECURVE_RETURN_IF_ERROR(internal::Job::Run(options.resources, [&](internal::Job& job) {
    return internal::ReadRows(input, names, options, job, rows);
  }));
  return rows;
}

}  // namespace lakecurve::parquet
