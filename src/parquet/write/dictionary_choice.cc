#include "parquet/write/dictionary_choice.h"

#include <algorithm>
#include <cmath>

#include "absl/container/flat_hash_set.h"
#include "base/bytes.h"
#include "base/status.h"

namespace lakecurve::internal {
namespace {

constexpr uint64_t kProbeCount = 3;
constexpr uint64_t kProbeRows = 4096;

// The values of one leaf in one stretch of rows, nulls apart.
class Probe {
 public:
  void Add(const LeafRows& rows, std::span<const uint32_t> order) {
    for (const uint32_t row : order) {
      if (rows.depths != nullptr && rows.depths[row] != 0) continue;
      const std::string_view value = rows.value(row);
      hashes_.push_back(static_cast<uint32_t>(StableHash(value)));
      bytes_ += value.size();
    }
  }

  // Among n draws from d values, about n^2 / 2d are repeats. A dictionary pays if each value comes
  // twice, and it should stay well within its page, as later rows bring new values. A
  // row group draws from `spread` times as many values as these rows do.
  bool IsTooVaried(double spread, uint64_t row_count, uint64_t dictionary_bytes) const {
    const auto count = static_cast<double>(hashes_.size());
    const double repeats =
        count - absl::flat_hash_set<uint32_t>(hashes_.begin(), hashes_.end()).size();
    if (repeats >= count / 4) return false;
    const double distinct = spread * count * count / (2 * repeats + 1);
    return 2 * distinct > row_count || 2 * distinct * bytes_ / count > dictionary_bytes;
  }

 private:
  std::vector<uint32_t> hashes_;
  uint64_t bytes_ = 0;
};

}  // namespace

absl::StatusOr<std::vector<int>> LeavesTooVariedForDictionary(SortedStream& rows,
                                                              uint64_t row_count,
                                                              uint64_t row_group_rows,
                                                              uint64_t dictionary_bytes) {
  const TableSchema& schema = rows.table().schema;
  std::vector<int> leaves(schema.all_leaves().begin(), schema.all_leaves().end());
  // A row of a list holds many values, which may repeat where the rows do not.
  std::erase_if(leaves, [&](int leaf) { return schema.leaf(leaf).max_repetition_level() > 0; });
  const uint64_t probe_rows = std::min({kProbeRows, row_group_rows, row_count});
  // Close rows have close keys: on a curve, a range widens by the d-th root of its rows.
  std::vector<double> spreads(schema.leaf_count(), 1);
  const std::span<const LeafField> keys = rows.table().key_fields;
  for (const LeafField& key : keys) {
    spreads[key.leaf] = std::pow(1.0 * row_group_rows / probe_rows, 1.0 / keys.size());
  }
  for (uint64_t i = 1; i <= kProbeCount && !leaves.empty(); ++i) {
    std::vector<Probe> probes(schema.leaf_count());
    uint64_t next = (row_count - probe_rows) / (kProbeCount + 1) * i;
    for (const uint64_t end = next + probe_rows; next < end;) {
      LAKECURVE_ASSIGN_OR_RETURN(const std::vector<OrderedRows> runs, rows.Read(next, end, end));
      for (const OrderedRows& run : runs) {
        for (const int leaf : leaves) probes[leaf].Add(run.batch->leaves[leaf].rows(), run.order);
        next += run.order.size();
      }
    }
    std::erase_if(leaves, [&](int leaf) {
      return !probes[leaf].IsTooVaried(spreads[leaf], row_group_rows, dictionary_bytes);
    });
  }
  return leaves;
}

}  // namespace lakecurve::internal
