// What a key's partition columns mean to a rewrite that clusters each partition inside itself.

#ifndef LAKECURVE_SRC_PARQUET_PARTITION_KEY_H_
#define LAKECURVE_SRC_PARQUET_PARTITION_KEY_H_

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "lakecurve/key/spec.h"
#include "parquet/input/columns.h"

namespace lakecurve::internal {

class PartitionKey {
 public:
  // A partition column has one value in each partition, so this takes it out of `spec`. It borrows
  // the input.
  static absl::StatusOr<PartitionKey> TakeFrom(const InputColumns& columns, KeySpec& spec,
                                               std::vector<std::string>& warnings);

  // What the training queries ask of one partition. Nothing if that is the same for all.
  std::optional<QueryBoxes> QueriesOf(size_t partition) const;

 private:
  KeySpec spec_;  // With all its columns.
  // Each partition column's position in that, and its value in each partition.
  std::vector<std::pair<size_t, const Column*>> columns_;
};

}  // namespace lakecurve::internal

#endif  // LAKECURVE_SRC_PARQUET_PARTITION_KEY_H_
