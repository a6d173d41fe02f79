#include "plan/judging.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/equal_parts.h"

namespace lakecurve::internal {
namespace {

// Multiples of the ideal depth. Hilbert order leaves 1 to 1.25, and Z-order up to about 1.5. One
// column may be further off than the mean, as a curve's last level favours some.
constexpr double kWellClustered = 1.55;
constexpr double kWellClusteredColumn = 1.9;
// The bounds of fewer files tell too little.
constexpr size_t kFewestFilesToJudge = 4;
// Nothing shows that a file's rows are in any order if it spans more than this of every column.
constexpr double kWidestOrderedFile = 0.75;

std::vector<size_t> FilesOf(std::span<const Run> runs) {
  std::vector<size_t> files;
  for (const Run& run : runs) files.insert(files.end(), run.files.begin(), run.files.end());
  return files;
}

struct Candidate {
  const Run* file;
  DepthModel::Depths depths;
};

// Those of about the target size, and one smaller, as a job's last is. The tightest come first.
std::vector<Candidate> Candidates(const DepthModel& model, std::span<const Run* const> foreign,
                                  int64_t target_bytes) {
  std::vector<Candidate> candidates;
  Candidate remainder{};
  for (const Run* file : foreign) {
    Candidate candidate{file, model.Now(file->files)};
    const auto is_narrow = [](double width) { return width > 0 && width <= kWidestOrderedFile; };
    if (file->size_bytes / 2 > target_bytes || std::ranges::none_of(candidate.depths, is_narrow))
      continue;
    if (file->size_bytes >= target_bytes / 2) {
      candidates.push_back(std::move(candidate));
    } else if (remainder.file == nullptr || file->size_bytes > remainder.file->size_bytes) {
      remainder = std::move(candidate);
    }
  }
  if (remainder.file != nullptr && !candidates.empty()) candidates.push_back(std::move(remainder));
  std::ranges::stable_sort(candidates, {},
                           [&](const Candidate& each) { return model.Mean(each.depths); });
  return candidates;
}

}  // namespace

Run AdoptWellClustered(const DepthModel& model, std::span<const Run> partition,
                       int64_t target_bytes, std::vector<const Run*>& foreign) {
  const std::vector<Candidate> candidates = Candidates(model, foreign, target_bytes);
  if (candidates.empty() || partition.size() < kFewestFilesToJudge) return {};
  double all_rows = 0;
  for (const Run& file : partition) all_rows += file.live_row_count;
  double candidate_rows = 1;
  for (const Candidate& each : candidates) candidate_rows += each.file->live_row_count;
  // The whole partition in files like these sets how narrow one should be.
  const double file_count = std::max(all_rows / candidate_rows * candidates.size(), 1.0);
  const DepthModel::Depths ideal = model.Ideal(FilesOf(partition), file_count);

  size_t adopted_count = 0;
  DepthModel::Depths sum(ideal.size());
  for (size_t count = 1; count <= candidates.size(); ++count) {
    const double share = count / file_count;
    bool is_tight = true;
    for (size_t c = 0; c < sum.size(); ++c) {
      sum[c] += candidates[count - 1].depths[c];
      is_tight &= sum[c] <= kWellClusteredColumn * share * ideal[c];
    }
    if (is_tight && model.Mean(sum) <= kWellClustered * share * model.Mean(ideal))
      adopted_count = count;
  }
  // Among files in no order, a few are narrow by chance, and do better to go with the rest.
  if (adopted_count <= candidates.size() / 2) return {};
  Run adopted;
  std::set<const Run*> taken;
  for (const Candidate& each : std::span(candidates).first(adopted_count)) {
    adopted.Absorb(*each.file);
    taken.insert(each.file);
  }
  std::erase_if(foreign, [&](const Run* file) { return taken.contains(file); });
  return adopted;
}

double ExcessDepth(const DepthModel& model, std::span<const Run> runs, int64_t target_bytes,
                   int64_t max_bytes) {
  const std::vector<size_t> all = FilesOf(runs);
  const auto ideal = [&](std::span<const size_t> files, double file_count) {
    return model.Mean(model.Ideal(files, std::max(file_count, 1.0)));
  };
  // How near the ideal a rewrite comes depends on the rows. The largest run shows it.
  double achieved = 1;
  int64_t most_files = kFewestFilesToJudge - 1;
  int64_t total_bytes = 0;
  for (const Run& run : runs) {
    total_bytes += run.size_bytes;
    const int64_t count = std::ssize(run.files) + run.lost_file_count;
    if (run.rewrite || count <= most_files) continue;
    most_files = count;
    achieved =
        model.Mean(model.Now(run.files)) * count / run.files.size() / ideal(run.files, count);
  }
  double depth = 0;
  for (const Run& run : runs) {
    const double file_count = static_cast<double>(run.size_bytes) / target_bytes;
    depth +=
        run.rewrite ? achieved * ideal(run.files, file_count) : model.Mean(model.Now(run.files));
  }
  const double cubes = PartsNeeded(std::max<int64_t>(total_bytes, 1), max_bytes);
  const double fresh = achieved * cubes * ideal(all, total_bytes / cubes / target_bytes);
  return fresh > 0 ? depth / fresh : 1;
}

}  // namespace lakecurve::internal
