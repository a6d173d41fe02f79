#include "parquet/input/read.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/numeric/int128.h"
#include "base/random.h"
#include "base/status.h"
#include "column/block.h"
#include "parquet/input/file_source.h"
#include "parquet/run/errors.h"
#include "parquet/run/job.h"

namespace lakecurve::internal {
namespace {

constexpr size_t kBatchBytes = 1 << 20;

absl::StatusOr<Survey> SurveyAll(const parquet::Input& input) {
  std::optional<Survey> survey;
  LAKECURVE_RETURN_IF_ERROR(Job::Run({}, [&](Job& job) -> absl::Status {
    LAKECURVE_ASSIGN_OR_RETURN(survey, SurveyFiles(input, job));
    return absl::OkStatus();
  }));
  return *std::move(survey);
}

// Scans named columns, which are leaves or partition columns, one row group at a time.
class ColumnScanner {
 public:
  using Visit = absl::FunctionRef<absl::Status(size_t row_group, uint64_t first_row, Batch)>;

  static absl::StatusOr<ColumnScanner> Make(const parquet::Input& input, const Survey& survey,
                                            std::span<const std::string> names,
                                            std::span<const Type> types = {}) {
    ColumnScanner scanner(input, survey);
    for (size_t i = 0; i < names.size(); ++i) {
      LAKECURVE_RETURN_IF_ERROR(scanner.AddColumn(names[i], i < types.size() ? types[i] : Type()));
    }
    return scanner;
  }

  // Batches never span row groups. `first_row` counts from the start of the input.
  absl::Status Scan(size_t split, Visit visit) const {
    const std::vector<int> leaves = LeavesOf(leaf_fields_);
    LeafBatch batch = survey_.schema.MakeBatch(leaves);
    LeafViewer viewer(survey_.schema, leaf_fields_);
    size_t group = source_.RowGroupsOf(split).data() - survey_.row_groups.data();
    uint64_t row = first_rows_[group];
    return ScanSplit(source_, split, leaves, kBatchBytes, batch, [&](uint64_t /*first_row*/) {
      const Batch views = viewer.View(batch.leaves);
      for (size_t begin = 0; begin < batch.row_count;) {
        const size_t count = std::min(batch.row_count - begin, first_rows_[group + 1] - row);
        LAKECURVE_RETURN_IF_ERROR(VisitSlice(views, begin, count, group, row, visit));
        begin += count;
        row += count;
        if (row == first_rows_[group + 1]) ++group;
      }
      return absl::OkStatus();
    });
  }

  const FileSource& source() const { return source_; }
  const std::vector<Field>& fields() const { return fields_; }

 private:
  struct Place {
    const Column* partition_values;  // Null for a leaf.
    size_t index;                    // In leaf_fields_.
  };

  ColumnScanner(const parquet::Input& input, const Survey& survey)
      : input_(input), survey_(survey), source_(input, survey, survey.row_groups) {
    for (const RowGroupInfo& info : survey.row_groups) {
      first_rows_.push_back(first_rows_.back() + info.row_count);
    }
  }

  absl::Status AddColumn(const std::string& name, Type wanted) {
    const absl::StatusOr<LeafField> leaf = survey_.schema.Find(name, wanted);
    if (leaf.ok()) {
      places_.push_back({nullptr, leaf_fields_.size()});
      leaf_fields_.push_back(*leaf);
      fields_.push_back(leaf->field);
      return absl::OkStatus();
    }
    const absl::StatusOr<size_t> partition = FindColumn(input_.partition_fields(), name);
    if (!partition.ok()) return leaf.status();
    const std::string& spelling = input_.partition_fields()[*partition].name;
    const Column* values = &input_.partition_values()[*partition];
    for (size_t i = 0; i < input_.other_readings().size(); ++i) {
      const OtherReading& reading = input_.other_readings()[i];
      if (reading.column == spelling && reading.field.type == wanted) {
        values = &input_.other_values()[i];
      }
    }
    places_.push_back({values, 0});
    fields_.push_back({spelling, values->type()});
    return absl::OkStatus();
  }

  absl::Status VisitSlice(Batch views, size_t begin, size_t count, size_t group, uint64_t row,
                          Visit visit) const {
    std::vector<uint32_t> partition;
    std::vector<ColumnView> columns;
    for (const Place& place : places_) {
      if (place.partition_values != nullptr) {
        partition.resize(count, input_.files()[survey_.row_groups[group].file].partition);
        columns.push_back(place.partition_values->view().Select(partition));
      } else {
        columns.push_back(views[place.index].Slice(begin, count));
      }
    }
    return visit(group, row, columns);
  }

  const parquet::Input& input_;
  const Survey& survey_;
  FileSource source_;
  std::vector<uint64_t> first_rows_ = {0};  // Of each row group, and one past the last.
  std::vector<Field> fields_;
  std::vector<Place> places_;
  std::vector<LeafField> leaf_fields_;
};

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
    absl::Status status = scanner.Scan(split, [&](size_t, uint64_t, Batch batch) {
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
  LAKECURVE_ASSIGN_OR_RETURN(const Survey survey, SurveyFiles(input, job));
  LAKECURVE_ASSIGN_OR_RETURN(const auto scanner, ColumnScanner::Make(input, survey, names));
  LAKECURVE_ASSIGN_OR_RETURN(const uint64_t row_bytes, EstimateRowBytes(scanner));
  rows.fields = scanner.fields();
  for (const Field& field : rows.fields) rows.columns.emplace_back(field.type);
  for (const RowGroupInfo& info : survey.row_groups) {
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
    return scanner.Scan(split, [&](size_t group, uint64_t first_row, Batch batch) {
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

absl::StatusOr<std::vector<Field>> ReadFields(const Input& input) {
  LAKECURVE_ASSIGN_OR_RETURN(const internal::Survey survey, internal::SurveyAll(input));
  std::vector<Field> fields;
  for (const internal::LeafField& leaf : survey.schema.fields()) fields.push_back(leaf.field);
  for (const Field& field : input.partition_fields()) {
    if (std::ranges::count(fields, field.name, &Field::name) == 0) fields.push_back(field);
  }
  return fields;
}

absl::StatusOr<InputRows> ReadColumns(const Input& input, std::span<const std::string> names,
                                      const ReadOptions& options) {
  if (names.empty()) return internal::Invalid("no columns to read");
  InputRows rows;
  LAKECURVE_RETURN_IF_ERROR(internal::Job::Run(options.resources, [&](internal::Job& job) {
    return internal::ReadRows(input, names, options, job, rows);
  }));
  return rows;
}

absl::Status ScanColumns(const Input& input, std::span<const std::string> names,
                         const std::function<absl::Status(Batch)>& visit,
                         std::span<const Type> types) {
  if (names.empty()) return internal::Invalid("no columns to read");
  LAKECURVE_ASSIGN_OR_RETURN(const internal::Survey survey, internal::SurveyAll(input));
  LAKECURVE_ASSIGN_OR_RETURN(const auto scanner,
                             internal::ColumnScanner::Make(input, survey, names, types));
  return internal::Catching([&] {
    for (size_t split = 0; split < scanner.source().split_count(); ++split) {
      LAKECURVE_RETURN_IF_ERROR(
          scanner.Scan(split, [&](size_t, uint64_t, Batch batch) { return visit(batch); }));
    }
    return absl::OkStatus();
  });
}

}  // namespace lakecurve::parquet
