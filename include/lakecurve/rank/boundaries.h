// Maps a column of any type to small integers in the same order, so that it can feed a curve.

#ifndef LAKECURVE_RANK_BOUNDARIES_H_
#define LAKECURVE_RANK_BOUNDARIES_H_

#include <cstdint>
#include <memory>
#include <memory_resource>
#include <span>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "lakecurve/base/export.h"
#include "lakecurve/column/view.h"

namespace lakecurve {

// Sorted values that cut a column into buckets. A value's boundary index is 0 if it is null, and
// otherwise 1 plus the number of boundaries at or below it:
//
//   boundaries  10, 50       value   null   -3   10   49   50   900
//                            index    0      1    2    2    3    3
//
// Whole values are compared, so a <= b implies index(a) <= index(b) whatever the sample held.
// Immutable and cheap to copy; threads may share one. Key does all this for you.
class LAKECURVE_EXPORT Boundaries {
 public:
  // Cuts `sample` into buckets of similar size with at most `max_boundaries` (1 to 2^20) of its own
  // values. Equal values stay together, and if there are few enough each gets its own bucket.
  static absl::StatusOr<Boundaries> FromSample(
      const ColumnView& sample, uint32_t max_boundaries,
      std::pmr::memory_resource* memory = std::pmr::get_default_resource());

  // Writes one index a row. Does not allocate, and uses up to 100 KB of stack. Fails, leaving
  // `indexes` untouched, if the lengths differ or the type is not the sample's.
  absl::Status IndexBatch(const ColumnView& values, std::span<uint32_t> indexes) const;

  // The largest index that IndexBatch can write: one more than the number of boundaries.
  uint32_t max_index() const;

 private:
  struct State;

  explicit Boundaries(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

}  // namespace lakecurve

#endif  // LAKECURVE_RANK_BOUNDARIES_H_
