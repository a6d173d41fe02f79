#include "plan/judging.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>
#include <utility>

#include "base/equal_parts.h"

namespace lakecurve::internal {
namespace {

// Multiples of the ideal depth. One column may be further off than the mean, as a curve's last
// level favours some.
constexpr double kWellClustered = 1.6;
constexpr double kWellClusteredColumn = 2;
// The most that a fresh layout is taken to have. Hilbert order leaves 1.1 to 1.3.
constexpr double kMostAchieved = 1.3;
// The bounds of fewer files tell too little.
constexpr size_t kFewestFilesToJudge = 4;
// Nothing shows that a file's rows are in any order if it spans more than this of every column.
constexpr double kWidestOrderedFile = 0.75;

std::vector<size_t> FilesOf(std::span<const Run> runs) {
  std::vector<size_t> files;
  for (const Run& run : runs) files.insert(files.end(), run.files.begin(), run.files.end());
  return files;
}

bool IsNearTarget(const Run& file, int64_t target_bytes) {
  return file.size_bytes >= target_bytes / 2 && file.size_bytes / 2 <= target_bytes;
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
    if (std::ranges::none_of(candidate.depths, is_narrow)) continue;
    if (IsNearTarget(*file, target_bytes)) {
      candidates.push_back(std::move(candidate));
    } else if (file->size_bytes < target_bytes &&
               (remainder.file == nullptr || file->size_bytes > remainder.file->size_bytes)) {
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
  // A curve may jump within one file. Alone, a rewrite would leave that as wide as it is.
  if (foreign.size() == 1 && IsNearTarget(*foreign[0], target_bytes) &&
      adopted_count >= kFewestFilesToJudge) {
    adopted.Absorb(*foreign[0]);
    foreign.clear();
  }
  return adopted;
}

DepthJudge::DepthJudge(const DepthModel& model, std::span<const Run> runs, int64_t target_bytes,
                       int64_t max_bytes)
    : model_(model), target_bytes_(target_bytes) {
  double achieved = 1;
  int64_t most_files = kFewestFilesToJudge - 1;
  int64_t total_bytes = 0;
  for (const Run& run : runs) {  // The largest shows how near the ideal these rows can come.
    total_bytes += run.size_bytes;
    const int64_t count = std::ssize(run.files) + run.lost_file_count;
    if (run.rewrite || count <= most_files) continue;
    most_files = count;
    const double whole = DepthOf(run) * count / run.files.size();
    achieved = std::clamp(whole / std::max(Ideal(run.files, count), 1e-9), 1.0, kMostAchieved);
  }
  const double cubes = PartsNeeded(std::max<int64_t>(total_bytes, 1), max_bytes);
  fresh_ = achieved * cubes * Ideal(FilesOf(runs), total_bytes / cubes / target_bytes_);
}

double DepthJudge::Excess(std::span<const Run> runs) const {
  double depth = 0;
  for (const Run& run : runs) depth += DepthOf(run);
  return fresh_ > 0 ? depth / fresh_ : 1;
}

std::optional<std::vector<Run>> DepthJudge::Mend(std::vector<Run> runs, double wanted,
                                                 int64_t max_bytes) const {
  std::vector<std::pair<double, size_t>> order;
  for (size_t i = 0; i < runs.size(); ++i) {
    const double depth_per_row = DepthOf(runs[i]) / std::max<int64_t>(runs[i].live_row_count, 1);
    order.emplace_back(runs[i].rewrite ? HUGE_VAL : depth_per_row, i);
  }
  std::ranges::sort(order, std::greater());
  double left = Excess(runs) * fresh_;
  Run merged{.rewrite = true};
  for (size_t next_look = 0; const auto& [worth, i] : order) {
    if (merged.size_bytes + runs[i].size_bytes > max_bytes) continue;
    left -= DepthOf(runs[i]);
    const bool is_first = merged.files.empty();
    merged.Absorb(std::exchange(runs[i], {}));
    if (is_first || merged.files.size() < next_look) continue;
    next_look = merged.files.size() + (merged.files.size() / 16);  // A look takes a sort.
    if (left + DepthOf(merged) <= wanted * fresh_) {
      std::erase_if(runs, [](const Run& run) { return run.files.empty(); });
      runs.push_back(std::move(merged));
      return runs;
    }
  }
  return std::nullopt;
}

double DepthJudge::Ideal(std::span<const size_t> files, double file_count) const {
  return model_.Mean(model_.Ideal(files, std::max(file_count, 1.0)));
}

// Copied rows lie in clumps within their files' ranges, which makes up for what a curve loses.
double DepthJudge::DepthOf(const Run& run) const {
  return run.rewrite ? Ideal(run.files, run.size_bytes / target_bytes_)
                     : model_.Mean(model_.Now(run.files));
}

}  // namespace lakecurve::internal
