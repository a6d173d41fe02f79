// Which files of one partition to rewrite together.

#ifndef LAKECURVE_SRC_PLAN_POLICIES_H_
#define LAKECURVE_SRC_PLAN_POLICIES_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "lakecurve/plan/plan.h"
#include "prune/column_statistics.h"

namespace lakecurve::internal {

// Files that were clustered together, or are to be.
struct Run {
  void Absorb(const Run& other);

  std::vector<size_t> files;
  int64_t size_bytes = 0;
  int64_t live_row_count = 0;
  std::vector<Summary> extent;  // For each key column that has statistics.
  bool rewrite = false;
};

class Policies {
 public:
  // `clustering` marks the runs under the current keys.
  Policies(std::span<const DataFile> files, const PlanOptions& options, std::string_view clustering)
      : files_(files), options_(options), clustering_(clustering) {}

  // The groups to rewrite, most urgent first, given a Run for each file of a partition. A group
  // exceeds `max_bytes` only if it is one file.
  std::vector<Run> Plan(std::span<const Run> files, int64_t max_bytes) const;

 private:
  // The files of a partition by what they need.
  struct Triage {
    std::vector<const Run*> loose;  // To be clustered whatever else happens.
    std::vector<Run> runs;          // Under the current keys, less their loose files.
  };

  std::vector<Run> BinPack(std::span<const Run> files, int64_t max_bytes) const;
  std::vector<Run> ClusterFully(std::span<const Run> files, int64_t max_bytes) const;
  std::vector<Run> ClusterIncrementally(std::span<const Run> files, int64_t max_bytes) const;

  Triage Sort(std::span<const Run> files) const;
  bool MergeTiers(std::vector<Run>& runs, int64_t max_bytes) const;
  bool MergingPays(const Run& a, const Run& b) const;
  bool HasTooManyDeletes(const Run& file) const;
  bool IsSmall(int64_t size_bytes) const;
  bool IsWellCut(const Run& run) const;

  std::span<const DataFile> files_;
  const PlanOptions& options_;
  std::string_view clustering_;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PLAN_POLICIES_H_
