// Which files of one partition to rewrite together.

#ifndef LAKECURVE_SRC_PLAN_POLICIES_H_
#define LAKECURVE_SRC_PLAN_POLICIES_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "lakecurve/plan/plan.h"
#include "plan/depth_model.h"
#include "plan/run.h"

namespace lakecurve::internal {

// The files of a partition, each as a run of its own, in a model.
DepthModel ModelOf(const TableFiles& table, std::span<const Run> files, const KeySpec& key);

class Policies {
 public:
  // `clustering` marks the runs under the current keys.
  Policies(const TableFiles& table, const PlanOptions& options, std::string_view clustering)
      : table_(table), files_(table.files), options_(options), clustering_(clustering) {}

  struct Choice {
    std::vector<Run> groups;             // To rewrite, most urgent first.
    std::vector<size_t> well_clustered;  // Files of no run that need no rewrite to count as one.
  };

  // Given a Run for each file of a partition. A group exceeds `max_bytes` only if it is one file.
  Choice Plan(std::span<const Run> files, int64_t max_bytes) const;

 private:
  // The files of a partition by what they need.
  struct Triage {
    std::vector<const Run*> loose;    // To be clustered whatever else happens.
    std::vector<const Run*> foreign;  // Of no run.
    std::vector<Run> runs;            // Under the current keys, less their loose files.
  };

  std::vector<Run> BinPack(std::span<const Run> files, int64_t max_bytes) const;
  std::vector<Run> ClusterFully(std::span<const Run> files, int64_t max_bytes) const;
  Choice ClusterIncrementally(std::span<const Run> files, int64_t max_bytes) const;

  Triage Sort(std::span<const Run> files) const;
  Run Adopt(std::span<const Run> files, Triage& triage) const;
  bool MergeTiers(std::vector<Run>& runs, int64_t max_bytes, double copied_rows) const;
  bool MergingPays(const Run& a, const Run& b) const;
  bool HasTooManyDeletes(const Run& file) const;
  bool HasStatistics() const { return !table_.key_statistics.fields().empty(); }
  bool IsSmall(int64_t size_bytes) const;
  bool IsWellCut(const Run& run) const;

  const TableFiles& table_;
  std::span<const DataFile> files_;
  const PlanOptions& options_;
  std::string_view clustering_;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PLAN_POLICIES_H_
