#include "plan/policies.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <tuple>
#include <utility>

#include "base/equal_parts.h"
#include "plan/judging.h"
#include "prune/column_statistics.h"

namespace lakecurve::internal {
namespace {

// A file below this share of the target is worth joining with others.
constexpr double kSmallShare = 0.75;
// A run's last files, and runs that are gone altogether, leave no gap in the numbers.
constexpr double kCopiedPerLostRow = 2;
// Copied rows may leave a partition this many times as deep as a fresh layout. The second is for
// one that has nothing else to do, and allows for the error of the last plan's forecast.
constexpr double kMostExcessDepth = 1.4;
constexpr double kMostExcessDepthAtRest = 1.45;
constexpr double kMendedExcessDepth = 1.37;
// Runs within this ratio count towards a merge together, even where none would start it alone.
constexpr double kPeerRatio = 1.25;

// Cuts `files`, in order, into the fewest groups within `max_bytes`, or one more to even them out.
std::vector<Run> CutIntoGroups(std::span<const Run* const> files, int64_t max_bytes) {
  int64_t left = 0;
  for (const Run* file : files) left += file->size_bytes;

  std::vector<Run> groups;
  int64_t share = 0;
  for (const Run* file : files) {
    if (groups.empty() || groups.back().size_bytes + file->size_bytes > max_bytes ||
        (groups.back().size_bytes >= share && left > 0)) {
      share = left == 0 ? 0 : PartsNeeded(left, PartsNeeded(left, max_bytes));
      groups.push_back({.rewrite = true});
    }
    groups.back().Absorb(*file);
    left -= file->size_bytes;
  }
  return groups;
}

// Keeps files that are close on the first key together, so that the cubes overlap less.
std::vector<Run> CutIntoCubes(std::vector<const Run*> files, int64_t max_bytes) {
  std::stable_sort(files.begin(), files.end(), [](const Run* a, const Run* b) {
    return !a->extent.empty() && a->extent[0].min < b->extent[0].min;
  });
  return CutIntoGroups(files, max_bytes);
}

int64_t RowsToRewrite(std::span<const Run> runs) {
  int64_t rows = 0;
  for (const Run& run : runs) rows += run.rewrite ? run.live_row_count : 0;
  return rows;
}

// Ranges that only touch count as apart, as neighbours in sorted data are.
bool AreApart(const Summary& a, const Summary& b) {
  const auto before = [](const Summary& x, const Summary& y) {
    return x.max.valid && y.min.valid && x.max <= y.min;
  };
  return (a.may_hold & b.may_hold & kMayHoldValue) == 0 || before(a, b) || before(b, a);
}

}  // namespace

DepthModel ModelOf(const TableFiles& table, std::span<const Run> files, const KeySpec& key) {
  std::vector<size_t> positions;
  positions.reserve(files.size());
  for (const Run& file : files) positions.push_back(file.files[0]);
  return {table.key_statistics, std::move(positions), key};
}

Policies::Choice Policies::Plan(std::span<const Run> files, int64_t max_bytes) const {
  if (options_.mode == PlanMode::kBinPack) return {BinPack(files, max_bytes)};
  if (options_.mode == PlanMode::kFull) return {ClusterFully(files, max_bytes)};
  return ClusterIncrementally(files, max_bytes);
}

// Files stay in the order given, so that whatever order the data arrived in still prunes.
std::vector<Run> Policies::BinPack(std::span<const Run> files, int64_t max_bytes) const {
  std::vector<const Run*> candidates;
  std::vector<size_t> dirty;
  for (const Run& file : files) {
    if (HasTooManyDeletes(file)) dirty.push_back(file.files[0]);
    if (HasTooManyDeletes(file) || IsSmall(file.size_bytes)) candidates.push_back(&file);
  }
  std::vector<Run> groups = CutIntoGroups(candidates, max_bytes);
  std::erase_if(groups, [&](const Run& group) {
    const int64_t output_count = PartsNeeded(group.size_bytes, options_.target_file_bytes);
    return std::max<int64_t>(output_count, 1) >= std::ssize(group.files) &&
           std::find_first_of(group.files.begin(), group.files.end(), dirty.begin(), dirty.end()) ==
               group.files.end();
  });
  return groups;
}

// Rewriting files of one sound run by themselves would only reproduce them. A run that is too large
// to share a group with another like it is a finished cube, and is not offered to others either.
std::vector<Run> Policies::ClusterFully(std::span<const Run> files, int64_t max_bytes) const {
  std::set<std::string_view> sound;
  std::set<std::string_view> finished;
  for (const Run& run : Sort(files).runs) {
    const bool has_deletes = std::any_of(run.files.begin(), run.files.end(),
                                         [&](size_t i) { return files_[i].deleted_row_count > 0; });
    if (has_deletes || !IsWellCut(run)) continue;
    sound.insert(files_[run.files[0]].run);
    if (run.size_bytes > max_bytes / 2) finished.insert(files_[run.files[0]].run);
  }
  const auto is_among = [&](const std::set<std::string_view>& runs, size_t file) {
    const DataFile& metadata = files_[file];
    return metadata.deleted_row_count == 0 && metadata.clustering == clustering_ &&
           runs.contains(metadata.run);
  };
  std::vector<const Run*> rest;
  for (const Run& file : files) {
    if (!is_among(finished, file.files[0])) rest.push_back(&file);
  }
  std::vector<Run> groups = CutIntoCubes(std::move(rest), max_bytes);
  std::erase_if(groups, [&](const Run& group) {
    return std::ranges::all_of(group.files, [&](size_t file) {
      return is_among(sound, file) && files_[file].run == files_[group.files[0]].run;
    });
  });
  return groups;
}

Policies::Choice Policies::ClusterIncrementally(std::span<const Run> files,
                                                int64_t max_bytes) const {
  Triage triage = Sort(files);
  Run adopted = Adopt(files, triage);
  if (!adopted.files.empty()) triage.runs.push_back(adopted);
  const bool has_work = !triage.loose.empty() || !triage.foreign.empty();
  std::vector<const Run*> loose;
  std::ranges::merge(triage.loose, triage.foreign, std::back_inserter(loose));
  std::vector<Run> runs = CutIntoCubes(std::move(loose), max_bytes);
  double lost_rows = 0;
  for (Run& run : triage.runs) {
    lost_rows += static_cast<double>(run.live_row_count) / run.files.size() * run.lost_file_count;
    runs.push_back(std::move(run));
  }
  const auto merged = [&](double copied_rows) {
    std::vector<Run> result = runs;
    // Until nothing changes, so that planning again after the rewrite finds nothing to do.
    while (MergeTiers(result, max_bytes, copied_rows)) {
    }
    return result;
  };
  // The rows that runs have lost lie in other files, about where they lay before. Taken for new
  // rows, they would soon draw the rest of their run into a rewrite that gains little.
  std::vector<Run> planned = merged(HasStatistics() ? kCopiedPerLostRow * lost_rows : 0);
  if (lost_rows > 0 && HasStatistics()) {
    const DepthModel model = ModelOf(table_, files, options_.key);
    const DepthJudge judge(model, planned, options_.target_file_bytes, options_.max_group_bytes);
    if (judge.Excess(planned) > (has_work ? kMostExcessDepth : kMostExcessDepthAtRest)) {
      std::optional<std::vector<Run>> mended = judge.Mend(planned, kMendedExcessDepth, max_bytes);
      planned = merged(0);
      if (mended && RowsToRewrite(*mended) < RowsToRewrite(planned)) planned = *std::move(mended);
    }
  }
  std::erase_if(planned, [](const Run& run) { return !run.rewrite; });
  return {std::move(planned), std::move(adopted.files)};
}

Run Policies::Adopt(std::span<const Run> files, Triage& triage) const {
  const int64_t target_bytes = options_.target_file_bytes;
  const auto is_large = [&](const Run* file) { return file->size_bytes >= target_bytes / 2; };
  if (!HasStatistics() || std::ranges::none_of(triage.foreign, is_large)) return {};
  return AdoptWellClustered(ModelOf(table_, files, options_.key), files, target_bytes,
                            triage.foreign);
}

Policies::Triage Policies::Sort(std::span<const Run> files) const {
  Triage triage;
  std::map<std::string_view, size_t> positions;
  for (const Run& file : files) {
    const DataFile& metadata = files_[file.files[0]];
    if (!metadata.run.empty() && metadata.clustering != clustering_) {
      if (options_.purge && HasTooManyDeletes(file)) triage.loose.push_back(&file);
    } else if (HasTooManyDeletes(file)) {
      triage.loose.push_back(&file);
    } else if (metadata.run.empty()) {
      triage.foreign.push_back(&file);
    } else {
      const size_t position = positions.try_emplace(metadata.run, positions.size()).first->second;
      if (position == triage.runs.size()) triage.runs.emplace_back();
      triage.runs[position].Absorb(file);
    }
  }
  for (Run& run : triage.runs) {
    int64_t last = 0;
    for (const size_t file : run.files) last = std::max<int64_t>(last, files_[file].number_in_run);
    run.lost_file_count = std::max<int64_t>(last + 1 - std::ssize(run.files), 0);
  }
  return triage;
}

// Size-tiered merging, as in an LSM tree. A run absorbs each next larger one that has at most
// tier_ratio times the rows gathered so far; new files absorb smaller runs too, being rewritten
// anyway. Tiers go by rows because a rewrite changes the bytes. Against a run that is not small,
// the first `copied_rows` gathered count for nothing. Returns whether anything merged.
bool Policies::MergeTiers(std::vector<Run>& runs, int64_t max_bytes, double copied_rows) const {
  std::stable_sort(runs.begin(), runs.end(),
                   [](const Run& a, const Run& b) { return a.live_row_count < b.live_row_count; });
  const size_t count = runs.size();
  for (size_t i = 0; i < count; ++i) {
    if (runs[i].files.empty()) continue;
    Run gathered = {{}, runs[i].size_bytes, runs[i].live_row_count, runs[i].extent};
    std::vector<size_t> pending;
    for (size_t j = runs[i].rewrite ? 0 : i + 1; j < count; ++j) {
      const Run& next = runs[j];
      if (j == i || next.files.empty()) continue;
      const double new_rows =
          gathered.live_row_count - (IsSmall(next.size_bytes) ? 0 : copied_rows);
      const bool is_due = next.live_row_count <= options_.tier_ratio * new_rows;
      const double peer_ratio = std::min(options_.tier_ratio, kPeerRatio);
      if (!is_due && next.live_row_count > peer_ratio * gathered.live_row_count) break;
      if (gathered.size_bytes + next.size_bytes > max_bytes || !MergingPays(gathered, next)) {
        continue;
      }
      gathered.Absorb(next);
      pending.push_back(j);
      if (!is_due) continue;
      for (const size_t taken : std::exchange(pending, {}))
        runs[i].Absorb(std::exchange(runs[taken], {}));
      runs[i].rewrite = true;
    }
  }
  return std::erase_if(runs, [](const Run& run) { return run.files.empty(); }) > 0;
}

// It does not if both have well-sized files and no filter on a key opens files of both.
bool Policies::MergingPays(const Run& a, const Run& b) const {
  if (a.extent.empty() || IsSmall(a.size_bytes) || IsSmall(b.size_bytes)) return true;
  return !std::equal(a.extent.begin(), a.extent.end(), b.extent.begin(), AreApart);
}

bool Policies::HasTooManyDeletes(const Run& file) const {
  const auto deleted = static_cast<double>(files_[file.files[0]].deleted_row_count);
  const double share = options_.purge ? 0 : options_.max_deleted_share;
  return deleted > share * (deleted + file.live_row_count);
}

bool Policies::IsSmall(int64_t size_bytes) const {
  return size_bytes < kSmallShare * options_.target_file_bytes;
}

// Whether the run has about as many files as the target size asks for.
bool Policies::IsWellCut(const Run& run) const {
  const double wanted = static_cast<double>(run.size_bytes) / options_.target_file_bytes;
  const auto count = static_cast<double>(run.files.size());
  return count >= wanted / 1.5 && count <= wanted * 1.25 + 1;
}

}  // namespace lakecurve::internal
