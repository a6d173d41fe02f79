#include "parquet/write/sizing.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "base/equal_parts.h"
#include "base/status.h"

namespace lakecurve::internal {
namespace {

constexpr double kBand = 0.15;
// Kept free of the band, for the error of an estimate.
constexpr double kMargin = 0.04;

// With no key there is nothing to choose: files are equal in rows, or in bytes by `sizes`.
CutPositions CutEqually(uint64_t row_count, const LayoutOptions& options,
                        const ByteProfile* sizes) {
  CutPositions cuts;
  const uint64_t files = std::min<uint64_t>(options.file_count, row_count);
  for (uint64_t file = 1, begin = 0; file <= files; ++file) {
    uint64_t end = EqualEnd(row_count, files, file);
    if (sizes != nullptr && file < files) {
      end = std::clamp(sizes->RowAt(sizes->bytes() * file / files), begin + 1,
                       row_count - (files - file));
    }
    const uint64_t groups = PartsNeeded(end - begin, options.max_row_group_rows);
    for (uint64_t group = 1; group <= groups; ++group) {
      cuts.row_group_ends.push_back(begin + EqualEnd(end - begin, groups, group));
    }
    cuts.file_ends.push_back(begin = end);
  }
  return cuts;
}

absl::StatusOr<CutPositions> CutByBytes(const CutCandidates& candidates,
                                        const LayoutOptions& options, const ByteProfile& sizes) {
  if (candidates.edges == nullptr) return CutEqually(candidates.row_count, options, &sizes);
  // In fractions of a byte, since sorted rows can take far less than one each.
  const double units_per_byte = 0x1p50 / sizes.bytes();
  std::vector<uint64_t> range_units;
  uint64_t row = 0;
  for (const uint64_t count : candidates.range_counts) {
    range_units.push_back(std::llround(sizes.Bytes(row, row + count) * units_per_byte));
    row += count;
  }
  return ChooseCutPositions(*candidates.edges, candidates.range_counts, options, range_units);
}

// Into the file count of `options`.
absl::StatusOr<CutPositions> CutEvenly(const CutCandidates& candidates, LayoutOptions options,
                                       const SizeTarget& target, const ByteProfile& sizes) {
  const double slack = target.Slack(sizes.bytes(), options.file_count);
  options.size_tolerance = std::min(options.size_tolerance.value_or(0), slack);
  LAKECURVE_ASSIGN_OR_RETURN(CutPositions cuts, CutByRows(candidates, options));

  const double mean = sizes.bytes() / cuts.file_ends.size();
  uint64_t begin = 0;
  const bool is_even = std::ranges::all_of(cuts.file_ends, [&](uint64_t end) {
    return std::abs(sizes.Bytes(std::exchange(begin, end), end) / mean - 1) <= slack + kMargin / 4;
  });
  return is_even ? cuts : CutByBytes(candidates, options, sizes);
}

// Puts `part`, which counts from `begin`, in place of the ends that it covers.
void ReplaceEnds(std::span<const uint64_t> part, uint64_t begin, std::vector<uint64_t>& ends) {
  auto place = ends.erase(std::ranges::upper_bound(ends, begin),
                          std::ranges::upper_bound(ends, begin + part.back()));
  place = ends.insert(place, part.begin(), part.end());
  for (uint64_t& end : std::span(place, part.size())) end += begin;
}

}  // namespace

SizeTarget::SizeTarget(uint64_t file_bytes, std::optional<double> tolerance)
    : file_bytes_(static_cast<double>(file_bytes)),
      band_(std::max(kBand, tolerance.value_or(0) + kMargin)) {}

double SizeTarget::Miss(double bytes) const { return std::abs(bytes / file_bytes_ - 1); }

uint32_t SizeTarget::FileCount(double total_bytes, uint64_t row_count) const {
  return std::min(FileCountFor(total_bytes, file_bytes_, row_count), CutOptions::kMaxFileCount);
}

double SizeTarget::Slack(double total_bytes, uint32_t file_count) const {
  const double miss = Miss(total_bytes / file_count);
  if (miss > band_) return band_ - kMargin;  // The target is out of reach anyway.
  return std::max(band_ - kMargin - miss, 0.0) / (1 + miss);
}

bool SizeTarget::IsMet(const ByteProfile& sizes, std::span<const uint64_t> ends) const {
  const double mean = sizes.bytes() / ends.size();
  const double least_miss = Miss(sizes.bytes() / FileCount(sizes.bytes(), sizes.row_count()));
  const bool is_in_reach = least_miss <= band_;
  if (!is_in_reach && Miss(mean) > least_miss + kMargin) return false;
  uint64_t begin = 0;
  return std::ranges::all_of(ends, [&](uint64_t end) {
    const double bytes = sizes.Bytes(std::exchange(begin, end), end);
    return std::abs(bytes / (is_in_reach ? file_bytes_ : mean) - 1) <= band_;
  });
}

std::optional<std::vector<SizeTarget::Window>> SizeTarget::WindowsToMend(
    const ByteProfile& sizes, std::span<const uint64_t> ends) const {
  const auto miss = [&](size_t first, size_t end) {
    return Miss(sizes.Bytes(first == 0 ? 0 : ends[first - 1], ends[end - 1]) / (end - first));
  };
  std::vector<Window> windows;
  size_t covered = 0;
  for (size_t file = 0; file < ends.size(); ++file) {
    if (miss(file, file + 1) <= band_) continue;
    Window window{file, file + 1};
    auto& [first, end] = window;
    // It takes in the neighbour that helps more, until there is room for an error and for a choice.
    while (miss(first, end) > band_ - 1.5 * kMargin) {
      if (end - first == ends.size()) return std::nullopt;
      if (first == 0 || (end < ends.size() && miss(first, end + 1) <= miss(first - 1, end))) {
        ++end;
      } else if (--first; !windows.empty() && windows.back().end_file > first) {
        first = windows.back().first_file;
        covered -= windows.back().end_file - first;
        windows.pop_back();
      }
    }
    covered += end - first;
    windows.push_back(window);
    file = end - 1;
  }
  if (windows.empty() || 3 * covered > 2 * ends.size()) return std::nullopt;
  return windows;
}

absl::StatusOr<CutPositions> CutByRows(const CutCandidates& candidates,
                                       const LayoutOptions& options) {
  if (candidates.edges == nullptr) return CutEqually(candidates.row_count, options, nullptr);
  return ChooseCutPositions(*candidates.edges, candidates.range_counts, options);
}

absl::StatusOr<CutPositions> CutBySize(const CutCandidates& candidates, LayoutOptions options,
                                       const SizeTarget& target, const ByteProfile& sizes) {
  options.file_count = target.FileCount(sizes.bytes(), candidates.row_count);
  return CutEvenly(candidates, options, target, sizes);
}

absl::StatusOr<CutPositions> MendCuts(const CutCandidates& candidates, LayoutOptions options,
                                      const SizeTarget& target, const ByteProfile& sizes,
                                      const CutPositions& cuts,
                                      std::span<const SizeTarget::Window> windows) {
  CutPositions mended = cuts;
  for (const auto [first_file, end_file] : windows) {
    const uint64_t begin = first_file == 0 ? 0 : cuts.file_ends[first_file - 1];
    const uint64_t end = cuts.file_ends[end_file - 1];
    // The window is cut as a table in which all other ranges are empty.
    std::vector<uint64_t> counts;
    for (uint64_t row = 0; const uint64_t count : candidates.range_counts) {
      counts.push_back(std::clamp(row + count, begin, end) - std::clamp(row, begin, end));
      row += count;
    }
    options.file_count = end_file - first_file;
    LAKECURVE_ASSIGN_OR_RETURN(const CutPositions part,
                               CutEvenly({candidates.edges, counts, end - begin}, options, target,
                                         sizes.Slice(begin, end)));
    ReplaceEnds(part.file_ends, begin, mended.file_ends);
    ReplaceEnds(part.row_group_ends, begin, mended.row_group_ends);
  }
  return mended;
}

Trials Trials::Spread(uint64_t table_rows, uint64_t row_group_rows, uint64_t least_rows) {
  constexpr uint64_t kMaxTrials = 16;
  constexpr uint64_t kMinRows = 1 << 15;
  const uint64_t spare_rows = std::max({table_rows / 16, kMinRows, least_rows});
  const uint64_t rows = std::min({row_group_rows, table_rows, spare_rows});
  Trials trials{.row_count = rows};
  const uint64_t count = std::min({spare_rows / rows, table_rows / rows, kMaxTrials});
  const uint64_t stretch = table_rows / count;
  for (uint64_t i = 0; i < count; ++i) trials.begins.push_back(i * stretch + (stretch - rows) / 2);
  return trials;
}

ByteProfile Trials::Extrapolate(const ByteProfile& profile, std::span<const uint64_t> sizes) const {
  const uint64_t stretch = profile.row_count() / begins.size();
  ByteProfile measured;
  for (size_t i = 0; i < begins.size(); ++i) {
    const uint64_t end = i + 1 == begins.size() ? profile.row_count() : (i + 1) * stretch;
    const double ratio = sizes[i] / profile.Bytes(begins[i], begins[i] + row_count);
    measured.Append(end - i * stretch, ratio * profile.Bytes(i * stretch, end));
  }
  return profile.ScaledTo(measured);
}

void LimitRowGroupBytes(const ByteProfile& profile, double max_bytes, CutPositions& cuts) {
  std::vector<uint64_t> ends;
  uint64_t begin = 0;
  for (const uint64_t end : cuts.row_group_ends) {
    const double bytes = profile.Bytes(begin, end);
    const auto parts = static_cast<uint64_t>(std::ceil(bytes / max_bytes));
    for (uint64_t i = 1, last = begin; i < parts; ++i) {
      const uint64_t row = profile.RowAt(profile.BytesBefore(begin) + bytes * i / parts);
      if (row > last && row < end) ends.push_back(last = row);
    }
    ends.push_back(begin = end);
  }
  cuts.row_group_ends = std::move(ends);
}

}  // namespace lakecurve::internal
