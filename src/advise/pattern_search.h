// Learns the columns and the pattern of a key of the learned order.

#ifndef LAKECURVE_SRC_ADVISE_PATTERN_SEARCH_H_
#define LAKECURVE_SRC_ADVISE_PATTERN_SEARCH_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "absl/status/statusor.h"
#include "advise/miniature.h"
#include "lakecurve/key/spec.h"

namespace lakecurve::internal {

struct PatternOptions {
  // Those that the key may use, as positions in the miniature. Its others count in the background.
  std::span<const size_t> columns;
  size_t max_columns;
  double caution;  // As in learn::Locate.
  uint64_t seed;
  ProgressCallback progress;
};

// Goes on from `start`, if that has a pattern, which is quicker. REQUIRES: there is a column, and
// max_columns is 1 to 8.
absl::StatusOr<KeySpec> SearchPatterns(const Miniature& miniature, const Workload& log,
                                       const PatternOptions& options, const KeySpec& start = {});

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_ADVISE_PATTERN_SEARCH_H_
