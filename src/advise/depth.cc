#include "advise/depth.h"

#include <algorithm>
#include <map>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "prune/ideal_grid.h"
#include "prune/overlap.h"

namespace lakecurve::internal {
namespace {

// Hilbert order with equal cuts opens up to 1.25 times the ideal, and Z-order about 1.5 times.
constexpr double kWorthwhileRatio = 1.4;

// The containers of one partition that may have rows.
struct Partition {
  std::vector<size_t> members;
  double share = 0;  // Of the table.
};

// A column's mean depth within a partition.
struct Outlook {
  double now = 0;
  double clustered = 0;
};

std::vector<Partition> PartitionsOf(const Containers& containers) {
  const std::span<const int64_t> row_counts = containers.statistics.row_counts();
  const bool counted = std::ranges::count(row_counts, kUnknownCount) == 0;
  std::map<size_t, Partition> by_number;
  double total = 0;
  for (size_t i = 0; i < row_counts.size(); ++i) {
    if (row_counts[i] == 0) continue;
    Partition& partition = by_number[containers.partitions[i]];
    partition.members.push_back(i);
    const double weight = counted ? row_counts[i] : 1;
    partition.share += weight;
    total += weight;
  }
  std::vector<Partition> partitions;
  partitions.reserve(by_number.size());
  for (auto& [number, partition] : by_number) {
    partitions.push_back({std::move(partition.members), partition.share / total});
  }
  return partitions;
}

bool AreDivided(const Containers& containers) {
  return std::ranges::any_of(PartitionsOf(containers),
                             [](const Partition& each) { return each.members.size() > 1; });
}

std::vector<Outlook> Outlooks(const Containers& containers, std::span<const Subject> subjects) {
  std::vector<Outlook> outlooks(subjects.size());
  for (const auto& [members, share] : PartitionsOf(containers)) {
    const Statistics partition = containers.statistics.Select(members);
    std::vector<GridAxis> axes;
    for (size_t c = 0; const Subject& subject : subjects) {
      axes.push_back({subject.weight, subject.can_have_bounds ? MostSlabs(partition, c) : 1});
      ++c;
    }
    const std::vector<double> ideal = IdealDepths(axes, members.size());
    for (size_t c = 0; c < subjects.size(); ++c) {
      const double depth = MeasureOverlap(partition, c).mean_depth;
      outlooks[c].now += share * depth;
      outlooks[c].clustered += depth > 0 ? share * ideal[c] : 0;
    }
  }
  return outlooks;
}

Outlook WeightedMean(std::span<const Outlook> outlooks, std::span<const Subject> subjects) {
  double total_weight = 0;
  for (const Subject& subject : subjects) total_weight += subject.weight;
  Outlook mean;
  for (size_t c = 0; c < subjects.size(); ++c) {
    mean.now += outlooks[c].now * subjects[c].weight / total_weight;
    mean.clustered += outlooks[c].clustered * subjects[c].weight / total_weight;
  }
  return mean;
}

}  // namespace

Judgement JudgeDepths(const Containers& files, const Containers& row_groups,
                      std::span<const Subject> subjects) {
  Judgement judgement;
  std::vector<Outlook> outlooks = Outlooks(files, subjects);
  for (const auto [now, clustered] : outlooks) {
    judgement.depth_left.push_back(now > 0 ? clustered / now : 0);
  }
  const bool is_partitioned = PartitionsOf(files).size() > 1;
  const bool by_files = AreDivided(files);
  if (!by_files && !AreDivided(row_groups)) {
    judgement.verdict = Verdict::kUndivided;
    judgement.summary = Cat("Nothing can be skipped as it stands: ",
                            is_partitioned ? "no partition has" : "the table has no",
                            " more than one row group. Clustering pays only if it cuts the rows "
                            "into several files or row groups.");
    return judgement;
  }
  if (!by_files) outlooks = Outlooks(row_groups, subjects);

  const Outlook mean = WeightedMean(outlooks, subjects);
  const bool pays = mean.now > kWorthwhileRatio * mean.clustered;
  judgement.verdict = pays ? Verdict::kRecluster : Verdict::kLeave;
  judgement.summary = absl::StrFormat(
      "Reclustering would %s: a point filter on %s opens %.1f %s%s, against about %.1f in an ideal "
      "layout.",
      pays ? "pay" : "not pay", subjects.size() > 1 ? "one of these columns" : "this column",
      mean.now, by_files ? "files" : "row groups", is_partitioned ? " of a partition" : "",
      std::min(mean.clustered, mean.now));
  return judgement;
}

}  // namespace lakecurve::internal
