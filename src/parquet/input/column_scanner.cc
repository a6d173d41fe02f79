#include "parquet/input/column_scanner.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/status.h"
#include "parquet/input/read.h"
#include "parquet/run/errors.h"
#include "parquet/run/job.h"

namespace lakecurve::internal {
namespace {

absl::StatusOr<Survey> SurveyAll(const parquet::Input& input) {
  std::optional<Survey> survey;
  LAKECURVE_RETURN_IF_ERROR(Job::Run({}, [&](Job& job) -> absl::Status {
    LAKECURVE_ASSIGN_OR_RETURN(survey, SurveyFiles(input, job));
    return absl::OkStatus();
  }));
  return *std::move(survey);
}

}  // namespace

absl::StatusOr<ColumnScanner> ColumnScanner::Make(const parquet::Input& input, const Survey& survey,
                                                  std::span<const std::string> names,
                                                  std::span<const Type> types) {
  ColumnScanner scanner(input, survey);
  for (size_t i = 0; i < names.size(); ++i) {
    LAKECURVE_RETURN_IF_ERROR(scanner.AddColumn(names[i], i < types.size() ? types[i] : Type()));
  }
  return scanner;
}

ColumnScanner::ColumnScanner(const parquet::Input& input, const Survey& survey)
    : input_(input), survey_(survey), source_(input, survey, survey.row_groups) {
  for (const RowGroupInfo& info : survey.row_groups) {
    first_rows_.push_back(first_rows_.back() + info.row_count);
  }
}

absl::Status ColumnScanner::Scan(size_t split, const ScanLimits& limits, Visit visit) const {
  const std::vector<int> leaves = LeavesOf(leaf_fields_);
  LeafBatch batch = survey_.schema.MakeBatch(leaves);
  LeafViewer viewer(survey_.schema, leaf_fields_);
  size_t group = source_.RowGroupsOf(split).data() - survey_.row_groups.data();
  uint64_t row = first_rows_[group];
  return ScanSplit(source_, split, leaves, limits, batch, [&](uint64_t /*first_row*/) {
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

absl::Status ColumnScanner::AddColumn(const std::string& name, Type wanted) {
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

absl::Status ColumnScanner::VisitSlice(Batch views, size_t begin, size_t count, size_t group,
                                       uint64_t row, Visit visit) const {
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
          scanner.Scan(split, {}, [&](size_t, uint64_t, Batch batch) { return visit(batch); }));
    }
    return absl::OkStatus();
  });
}

}  // namespace lakecurve::parquet
