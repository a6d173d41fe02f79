#include "lakecurve/parquet/inspect.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "column/ordinal.h"
#include "column/value.h"
#include "parquet/input/footer_table.h"
#include "prune/overlap.h"

namespace lakecurve::parquet {
namespace {

using internal::Cat;
using internal::FooterTable;
using internal::Value;

// Hilbert order with equal cuts opens up to 1.25 times the ideal, and Z-order about 1.5 times.
constexpr double kWorthwhileRatio = 1.4;

struct Subject {
  Field field;
  double weight = 1;
  bool can_have_bounds = true;
};

// Files or row groups.
struct Containers {
  Statistics statistics;
  std::vector<std::vector<size_t>> by_partition;

  bool AreDivided() const {
    return std::ranges::any_of(by_partition, [](const auto& some) { return some.size() > 1; });
  }
};

// A column's mean depth within a partition, over all rows.
struct Outlook {
  double now = 0;
  double clustered = 0;
};

// The depth that even sorting by the column would leave, as far as bounds show it: a value that
// fills some containers will always fill them and reach into another, and a narrow range of
// integers has few values to share out.
double LeastDepth(const Statistics& partition, size_t column) {
  const std::vector<Value> min = internal::ValuesOf(partition.min(column).view());
  const std::vector<Value> max = internal::ValuesOf(partition.max(column).view());
  const auto count = static_cast<double>(min.size());
  std::map<Value, double> filled;
  uint64_t low = UINT64_MAX;
  uint64_t high = 0;
  for (size_t i = 0; i < min.size(); ++i) {
    if (min[i].valid && min[i] == max[i]) ++filled[min[i]];
    low = std::min(low, min[i].valid ? min[i].ordinal : 0);
    high = std::max(high, max[i].valid ? max[i].ordinal : UINT64_MAX);
  }
  double depth = 1;
  for (const auto& [value, containers] : filled) depth += (containers + 1) * containers / count;
  if (internal::HasOrdinals(partition.fields()[column].type)) {
    depth = std::max(depth, count / (static_cast<double>(high - low) + 1));
  }
  return std::min(depth, count);
}

// An ideal layout is a grid with a container in each cell. It cuts each column into slabs, in
// proportion to its weight where the column allows, and a point filter opens one slab.
std::vector<double> IdealDepths(const Statistics& partition, std::span<const Subject> subjects) {
  const auto count = static_cast<double>(partition.container_count());
  std::vector<double> most_slabs;
  most_slabs.reserve(subjects.size());
  for (size_t c = 0; c < subjects.size(); ++c) {
    most_slabs.push_back(subjects[c].can_have_bounds ? count / LeastDepth(partition, c) : 1);
  }
  std::vector<double> depths(subjects.size());
  double exponent = 0;  // Of the slabs for a weight of 1. Found by bisection.
  for (int halvings = 0; halvings < 24; ++halvings) {
    double cells = 1;
    for (size_t c = 0; c < subjects.size(); ++c) {
      const double slabs = std::clamp(subjects[c].weight * std::exp2(exponent), 1.0, most_slabs[c]);
      cells *= slabs;
      depths[c] = count / slabs;
    }
    exponent += std::ldexp(cells < count ? 32 : -32, -halvings);
  }
  return depths;
}

std::vector<Outlook> Forecast(const Containers& containers, std::span<const Subject> subjects,
                              uint64_t row_count) {
  std::vector<Outlook> outlooks(subjects.size());
  for (const std::vector<size_t>& members : containers.by_partition) {
    if (members.empty()) continue;
    const Statistics partition = containers.statistics.Select(members);
    double share = 0;
    for (const double rows : partition.row_counts()) share += rows / row_count;
    const std::vector<double> ideal = IdealDepths(partition, subjects);
    for (size_t c = 0; c < subjects.size(); ++c) {
      const double depth = internal::MeasureOverlap(partition, c).mean_depth;
      outlooks[c].now += share * depth;
      outlooks[c].clustered += depth > 0 ? share * ideal[c] : 0;
    }
  }
  return outlooks;
}

void Judge(const Containers& files, const Containers& row_groups, std::span<const Subject> subjects,
           Inspection& result) {
  std::vector<Outlook> outlooks = Forecast(files, subjects, result.row_count);
  for (size_t c = 0; c < subjects.size(); ++c) {
    const auto [now, clustered] = outlooks[c];
    if (now > 0)
      result.columns[c].clustered_depth = result.columns[c].files.mean_depth * clustered / now;
  }
  const bool is_partitioned = files.by_partition.size() > 1;
  if (!row_groups.AreDivided()) {
    result.verdict = Verdict::kUndivided;
    result.summary = Cat("Nothing can be skipped as it stands: ",
                         is_partitioned ? "no partition has" : "the table has no",
                         " more than one row group. Clustering pays only if it cuts the rows into "
                         "several files or row groups.");
    return;
  }
  if (!files.AreDivided()) outlooks = Forecast(row_groups, subjects, result.row_count);

  Outlook mean;
  double total_weight = 0;
  for (const Subject& subject : subjects) total_weight += subject.weight;
  for (size_t c = 0; c < subjects.size(); ++c) {
    mean.now += outlooks[c].now * subjects[c].weight / total_weight;
    mean.clustered += outlooks[c].clustered * subjects[c].weight / total_weight;
  }
  const bool pays = mean.now > kWorthwhileRatio * mean.clustered;
  result.verdict = pays ? Verdict::kRecluster : Verdict::kLeave;
  result.summary = absl::StrFormat(
      "Reclustering would %s: a point filter on %s opens %.1f %s%s, against about %.1f in an ideal "
      "layout.",
      pays ? "pay" : "not pay", subjects.size() > 1 ? "one of these columns" : "this column",
      mean.now, files.AreDivided() ? "files" : "row groups",
      is_partitioned ? " of a partition" : "", std::min(mean.clustered, mean.now));
}

absl::StatusOr<std::vector<Subject>> ChooseSubjects(const FooterTable& table,
                                                    std::span<const KeyColumn> columns,
                                                    std::vector<std::string>& warnings) {
  std::vector<Subject> subjects;
  const auto add = [&](const Field& field, double weight) {
    const auto is_same = [&](const Subject& subject) { return subject.field.name == field.name; };
    if (std::ranges::any_of(subjects, is_same)) return;
    subjects.push_back({field, weight, table.CanHaveBounds(field)});
  };
  for (const KeyColumn& column : columns) {
    if (!(column.weight > 0 && std::isfinite(column.weight))) {
      return internal::Invalid("the weight of ", column.name, " must be positive");
    }
    LAKECURVE_ASSIGN_OR_RETURN(const Field field, table.Find(column.name));
    add(field, column.weight);
  }
  if (!columns.empty()) return subjects;
  for (const Field& field : table.fields()) {
    const absl::Status conflict = table.Check(field);
    if (conflict.ok()) {
      add(field, 1);
    } else {
      warnings.push_back(Cat(conflict.message(), ", so it is left out"));
    }
  }
  return subjects;
}

// `parts` has an entry for each file. Containers without rows belong to no partition.
absl::StatusOr<Containers> Gather(const Input& input, std::span<const Statistics> parts) {
  Containers containers;
  LAKECURVE_ASSIGN_OR_RETURN(containers.statistics, Statistics::Concatenate(parts));
  containers.by_partition.resize(input.partition_directories().size());
  for (size_t file = 0, container = 0; file < parts.size(); ++file) {
    for (const int64_t row_count : parts[file].row_counts()) {
      if (row_count > 0)
        containers.by_partition[input.files()[file].partition].push_back(container);
      ++container;
    }
  }
  return containers;
}

void MeasureSizes(const Input& input, Inspection& result) {
  std::vector<uint64_t> sizes;
  for (const InputFile& file : input.files())
    result.total_bytes += sizes.emplace_back(file.size_bytes);
  std::ranges::sort(sizes);
  result.min_file_bytes = sizes.front();
  result.median_file_bytes = sizes[sizes.size() / 2];
  result.max_file_bytes = sizes.back();
  for (const int64_t row_count : result.files.row_counts()) result.row_count += row_count;
}

absl::Status InspectInto(const Input& input, std::span<const KeyColumn> key, internal::Job& job,
                         Inspection& result) {
  LAKECURVE_ASSIGN_OR_RETURN(const FooterTable table, FooterTable::Open(input, job));
  LAKECURVE_ASSIGN_OR_RETURN(const std::vector<Subject> subjects,
                             ChooseSubjects(table, key, result.warnings));
  std::vector<Field> fields(subjects.size());
  std::ranges::transform(subjects, fields.begin(), &Subject::field);

  std::vector<Statistics> each_file(input.files().size());
  std::vector<Statistics> each_files_row_groups(input.files().size());
  LAKECURVE_RETURN_IF_ERROR(
      table.ForEachFooter(fields, job, [&](size_t file, internal::Footer& footer) {
        each_file[file] = std::move(footer.file);
        each_files_row_groups[file] = std::move(footer.row_groups);
        return absl::OkStatus();
      }));
  LAKECURVE_ASSIGN_OR_RETURN(const Containers files, Gather(input, each_file));
  LAKECURVE_ASSIGN_OR_RETURN(const Containers row_groups, Gather(input, each_files_row_groups));

  result.files = files.statistics;
  result.row_group_count = row_groups.statistics.container_count();
  MeasureSizes(input, result);
  for (size_t c = 0; c < subjects.size(); ++c) {
    result.columns.push_back({internal::MeasureOverlap(files.statistics, c),
                              internal::MeasureOverlap(row_groups.statistics, c)});
    const size_t unbounded_count = result.columns.back().files.unbounded_count;
    if (unbounded_count == 0 || key.empty()) continue;
    result.warnings.push_back(
        Cat(fields[c].name, " has no usable min and max in ", unbounded_count, " of the files",
            subjects[c].can_have_bounds ? "" : "; Parquet defines no order for its type"));
  }
  if (!key.empty()) Judge(files, row_groups, subjects, result);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Inspection> Inspect(const Input& input, const InspectOptions& options) {
  Inspection result;
  LAKECURVE_RETURN_IF_ERROR(internal::Job::Run(options.resources, [&](internal::Job& job) {
    return InspectInto(input, options.columns, job, result);
  }));
  return result;
}

}  // namespace lakecurve::parquet
