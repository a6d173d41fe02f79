#ifndef LAKECURVE_SRC_PLAN_RUN_H_
#define LAKECURVE_SRC_PLAN_RUN_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "prune/summary.h"

namespace lakecurve::internal {

// Files that were clustered together, or are to be.
struct Run {
  void Absorb(const Run& other) {
    files.insert(files.end(), other.files.begin(), other.files.end());
    size_bytes += other.size_bytes;
    live_row_count += other.live_row_count;
    extent.resize(other.extent.size());
    for (size_t c = 0; c < extent.size(); ++c) extent[c].Add(other.extent[c]);
  }

  std::vector<size_t> files;
  int64_t size_bytes = 0;
  int64_t live_row_count = 0;
  std::vector<Summary> extent;  // For each key column that has statistics.
  int64_t lost_file_count = 0;  // Those that it once had, as far as their numbers show.
  bool rewrite = false;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PLAN_RUN_H_
